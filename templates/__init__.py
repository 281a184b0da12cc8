"""Data: rulebook presets, the wording of posts and the demo game."""
