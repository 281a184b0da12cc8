"""All that knows Discuz: addresses, pages, markup and the network. It knows no rule of the game."""
