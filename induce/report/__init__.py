"""One offline page about a knowledge base, for a reader who will never run the tool."""
