"""From a file to a table to a feature matrix; scalers; built-in data sets."""
