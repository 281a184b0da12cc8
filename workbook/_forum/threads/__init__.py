"""A forum thread, as HTML or as copied text."""
