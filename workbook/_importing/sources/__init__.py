"""What is imported, read into posts."""
