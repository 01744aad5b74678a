"""Decision tables in files: importing them, and telling them from tables of cases."""
