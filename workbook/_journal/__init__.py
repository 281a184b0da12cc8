"""What 存档 holds: each kind of entry, the journal that they make, and the file in which some wait."""
