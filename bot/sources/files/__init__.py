"""Reads the files that people import: history tables, ecosyste.ms records and lists of repos."""
