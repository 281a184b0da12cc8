"""Checks verse against 平水韵 and 词林正韵."""
