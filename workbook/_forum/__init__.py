"""Forum text to rows of 投票 and 报道."""
