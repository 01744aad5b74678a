"""Inference: what a condition means, the next question, explanations and batch scoring."""
