"""The names and extensions of the table formats."""

import os

FORMATS = ("ex", "csv", "tsv", "xlsx", "parquet", "arff", "c45")
PACKED = (".gz", ".bz2", ".xz", ".zip")
BY_EXTENSION = {
    ".ex": "ex",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xls": "xlsx",
    ".ods": "xlsx",
    ".parquet": "parquet",
    ".arff": "arff",
    ".names": "c45",
    ".data": "c45",
    ".test": "c45",
}


def c45_pair(path: str) -> tuple[str, str]:
    """The `.names` file and the file of cases, given either of them."""
    stem, extension = os.path.splitext(path)
    names, data = (".NAMES", ".DATA") if extension.isupper() else (".names", ".data")
    return (path, stem + data) if extension.lower() == ".names" else (stem + names, path)
