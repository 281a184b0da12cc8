"""Whom the words of a post vote for."""
