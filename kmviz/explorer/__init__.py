"""The live notebook widget."""
