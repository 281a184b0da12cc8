"""The rules of 风云: frozen records in, a verdict and findings out. Private, except for `prosody`."""
