"""The graph's settings, as the store keeps them."""

from sparkjobs.store.store import Store
from udfs.graph.parameters import GraphParameters


def stored_parameters(store: Store) -> GraphParameters:
    return GraphParameters(**store.state.settings.get("graph", {}))
