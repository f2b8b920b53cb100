"""One ES module, as a notebook widget and as an offline page."""
