"""The fixed part of every exported module: the engine for one case at a time, with the standard library alone."""
