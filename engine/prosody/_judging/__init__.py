"""Divide verse into poems, find the form of each and mark its faults."""
