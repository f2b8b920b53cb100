"""A file for each format. Formats take frames, figures and captions, and know no k-means."""
