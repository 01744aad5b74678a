"""Tables of cases: one reader a format, and the typing of their columns."""
