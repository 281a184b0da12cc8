"""A vote machine's record: a table, or a run of lines."""
