"""Scripts that rebuild engine/prosody/data from public packages. docs/verse.md says how to run them."""
