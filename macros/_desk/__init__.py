"""The desk, a local page that runs the actions, and `watch`, one that only shows."""
