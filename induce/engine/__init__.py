"""What a base means. docs/engine.md is the guide to this package."""
