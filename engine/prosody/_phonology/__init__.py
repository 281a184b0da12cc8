"""How characters are read: their tones and their rhymes."""
