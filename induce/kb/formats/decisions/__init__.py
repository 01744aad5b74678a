"""Decision tables, as DMN and as sheets, and their translation into rules."""
