"""Scripts that rebuild ../data from public packages. They are not installed; docs/verse.md says how to run them."""
