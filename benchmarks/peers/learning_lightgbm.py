"""Read a CSV or Parquet file with polars, grow one 255-leaf LightGBM tree, and print it."""

import sys

# LightGBM loads these whenever they are installed. It needs neither here, and should not be charged for them.
sys.modules.update(sklearn=None, pandas=None)

import lightgbm  # noqa: E402
import polars as pl  # noqa: E402

frame = (pl.read_parquet if sys.argv[1].endswith(".parquet") else pl.read_csv)(sys.argv[1])
words = [name for name, kind in frame.schema.items() if kind == pl.String]
frame = frame.with_columns(
    pl.col(name).cast(pl.Enum(frame[name].drop_nulls().unique().sort())).to_physical() for name in words
)
labels = frame.drop_in_place(frame.columns[-1]).to_numpy()
symbolic = [at for at, name in enumerate(frame.columns) if name in words]
data = lightgbm.Dataset(frame.cast(pl.Float32).to_numpy(), labels, categorical_feature=symbolic)
model = lightgbm.train({"objective": "binary", "num_leaves": 255, "verbose": -1}, data, num_boost_round=1)
print(model.model_to_string())
