"""Scale a table, cluster it with a library's defaults, and write it out: LIBRARY TABLE K RESULT."""

import sys

import polars as pl

library, source, k, result = sys.argv[1:]
table = pl.read_csv(source)
points = table.select((pl.all() - pl.all().mean()) / pl.all().std(ddof=0)).to_numpy(order="c")
if library == "sklearn":
    from sklearn.cluster import KMeans

    labels = KMeans(int(k), random_state=0).fit(points).labels_
elif library == "faiss":
    import faiss

    points = points.astype("float32")
    model = faiss.Kmeans(points.shape[1], int(k))
    model.train(points)
    labels = model.assign(points)[1]
else:
    from scipy.cluster.hierarchy import fcluster, linkage

    labels = fcluster(linkage(points, "ward"), int(k), "maxclust")
table.with_columns(cluster=labels).write_csv(result)
