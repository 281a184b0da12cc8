"""Cells to records."""
