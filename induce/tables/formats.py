"""The names and extensions of the table formats."""

FORMATS = ("ex", "csv", "tsv", "xlsx", "parquet", "arff", "c45")
BY_EXTENSION = {
    ".ex": "ex",
    ".csv": "csv",
    ".tsv": "csv",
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
