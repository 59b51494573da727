"""Stored homes, one folder for each format version, and what makes and opens them."""
