"""An output sheet as cells and named styles, and as a web page."""
