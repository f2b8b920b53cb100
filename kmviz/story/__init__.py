"""What is said and when: beats, captions and pacing. A file for each lesson."""
