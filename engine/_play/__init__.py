"""Playing the game, round by round."""
