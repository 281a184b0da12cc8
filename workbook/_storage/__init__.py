"""Where cells are kept: files and live Excel."""
