"""Genetic algorithms: one engine, and the problems that plug into it."""
