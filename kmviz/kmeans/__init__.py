"""Lloyd's algorithm with every step kept, and the scores that judge its runs."""
