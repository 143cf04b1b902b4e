"""Maps the shards of one sweep over a Dask cluster, and prints how the rules compare.

python examples/dask_sweep.py                        # two worker processes on this machine
python examples/dask_sweep.py --scheduler ADDRESS    # your cluster, with logitchain on every worker
"""

import argparse

import pandas as pd
from distributed import Client, LocalCluster

import logitchain as lc


def run_shard(index: int, shards: int, games: int) -> lc.SweepResult:
    # Dask gives each task one core.
    return lc.sweep(family="planted", seed=range(games), only="convergence_time", shard=(index, shards), threads=1)


def gather_sweep(client: Client, games: int, shards: int) -> pd.DataFrame:
    results = client.gather(client.map(run_shard, range(shards), shards=shards, games=games))
    return pd.concat(pd.DataFrame(result.table()) for result in results).sort_values("seed", kind="stable")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--shards", type=int, default=10)
    parser.add_argument("--output", metavar="CSV", help="also write the rows to this file")
    options = parser.parse_args()
    cluster = options.scheduler or LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Even without a dashboard the scheduler serves HTTP, by default on the fixed port 8787.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with Client(cluster) as client:
        rows = gather_sweep(client, options.games, options.shards)
    if isinstance(cluster, LocalCluster):
        cluster.close()
    print(rows.groupby("rule")["log10_convergence_time"].describe().round(2))
    if options.output:
        rows.to_csv(options.output, index=False)


if __name__ == "__main__":
    main()
