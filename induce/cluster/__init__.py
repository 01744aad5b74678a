"""Finding groups of similar rows, judging them, and describing them as rules."""
