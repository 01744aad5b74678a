"""The flow of questions as a picture."""
