"""Graphs of networkx, or lists of edges, as the native module takes them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._errors import InputError


def is_networkx(graph: Any) -> bool:
    return hasattr(graph, "nodes") and hasattr(graph, "edges") and hasattr(graph, "is_directed")


def numbered(graph: Any) -> tuple[int, list[tuple[int, int, Any]]]:
    """The number of vertices, and each edge with its ends from 1 and its weight. Players follow `graph.nodes`."""
    if graph.is_directed():
        raise InputError("the graph is directed, but both ends of an edge play its game; pass graph.to_undirected()")
    players = {node: number for number, node in enumerate(graph.nodes, 1)}
    edges = [(players[u], players[v], weight) for u, v, weight in graph.edges(data="weight", default=1)]
    if any(u == v for u, v, _ in edges):
        raise InputError("an edge joins a vertex to itself; remove networkx.selfloop_edges(graph) first")
    return len(players), edges


def with_graph(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options of a family, with a `graph` as text and a `stage` matrix as one list."""
    plain = dict(options)
    if is_networkx(graph := plain.get("graph")):
        vertices, edges = numbered(graph)
        plain["graph"] = f"edges:{vertices}:" + ",".join(f"{u}-{v}={weight}" for u, v, weight in edges)
    elif isinstance(graph, str | os.PathLike):
        plain["graph"] = os.fspath(graph)
    elif graph is not None:
        raise TypeError(f"graph is a graph of networkx, a path or a text such as 'ring:8', not {type(graph).__name__}")
    if isinstance(stage := plain.get("stage"), Iterable) and not isinstance(stage, str):
        plain["stage"] = list(np.ravel(np.array(stage, dtype=object)))
    return plain
