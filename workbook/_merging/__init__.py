"""Merging: what a co-referee's copy of the same game has that this one lacks."""
