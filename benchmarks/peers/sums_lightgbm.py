"""Read a CSV with polars, fit LightGBM with its defaults to the last column, and print it."""

import sys

# LightGBM loads these whenever they are installed. It needs neither here, and should not be charged for them.
sys.modules.update(sklearn=None, pandas=None)

import lightgbm  # noqa: E402
import polars as pl  # noqa: E402

frame = pl.read_csv(sys.argv[1])
target = frame.drop_in_place(frame.columns[-1]).to_numpy()
symbolic = [at for at, kind in enumerate(frame.dtypes) if kind == pl.String]
cells = frame.with_columns(pl.col(pl.String).cast(pl.Categorical).to_physical()).cast(pl.Float32).to_numpy()
print(lightgbm.train({"verbose": -1}, lightgbm.Dataset(cells, target, categorical_feature=symbolic)).model_to_string())
