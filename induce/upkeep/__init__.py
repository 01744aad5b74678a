"""Keeping a base up to date: learning it again around its hand edits, and adding examples."""
