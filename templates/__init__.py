"""Data: rulebook presets, the rows of 规则, the wording of posts and the demo game."""

from pathlib import Path

FOLDER = Path(__file__).parent
