"""What the referee may want to know: the to-do list, the forecast and what-ifs."""
