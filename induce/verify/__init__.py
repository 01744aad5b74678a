"""Proving things about knowledge bases: gaps, dead rules and differences."""
