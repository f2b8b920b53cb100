"""From a story's panels to marks, and from marks to pixels or a matplotlib figure."""
