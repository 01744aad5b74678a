"""Learners: from a Table to a knowledge base."""
