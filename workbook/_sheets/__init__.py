"""The input sheets: their schema, their cells, and the game that they amount to."""
