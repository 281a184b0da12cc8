"""The output sheets, each described once as a page."""
