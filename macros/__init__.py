"""Thin triggers: the VBA source, the button handlers and the command line."""
