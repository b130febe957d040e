"""Finds the store's concepts by the names that a user types."""

from functools import partial

import pyarrow as pa

from sparkjobs.store.workspace import Workspace
from udfs.query.concepts import CONCEPT_COLUMNS, ConceptFinder
from udfs.vocabulary.tables import CONCEPTS


def concept_finder(workspace: Workspace) -> ConceptFinder:
    """The finder reads the vocabulary once, so use the same one for every name."""
    return ConceptFinder(partial(read_concepts, workspace))


def read_concepts(workspace: Workspace, *more_columns: str) -> pa.Table:
    """The columns that a finder needs."""
    workspace.store.require_vocabulary()
    workspace.refresh(CONCEPTS)
    return workspace.store.read(CONCEPTS, [*CONCEPT_COLUMNS, *more_columns])
