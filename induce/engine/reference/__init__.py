"""The reference engine: one case, on the standard library alone. It defines what a base means.

Read it in the order that docs/engine.md gives. The Python export is a copy of these definitions in one file, so no two
modules here may use one name for different things. The JavaScript in export/javascript/ has a file for each of these.
"""
