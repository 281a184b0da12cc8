"""What the rest of the engine speaks of: records, settings, the verdict and findings."""
