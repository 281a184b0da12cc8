"""The patterns of tunes, and the books that hold them."""
