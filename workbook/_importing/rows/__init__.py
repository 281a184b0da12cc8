"""Posts become rows of 投票 and 报道, each only once."""
