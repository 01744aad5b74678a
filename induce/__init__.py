"""An expert-system shell that learns short, readable rules from a table of cases."""
