"""Learning from a table of any size, scoring it and measuring rules on it, without holding it in memory."""
