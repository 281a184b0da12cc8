"""Tell the verse in a post from its titles, notes and signatures."""
