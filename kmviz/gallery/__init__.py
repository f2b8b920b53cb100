"""Builds a folder of scripts into a static site."""
