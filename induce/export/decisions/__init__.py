"""Rules as decision tables, in DMN or in a sheet."""
