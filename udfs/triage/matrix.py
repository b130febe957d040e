"""A sparse matrix of citations by terms, kept as a block for each field, since fields are counted and scaled apart."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from udfs.arrays import Floats, Ints, Mask
from udfs.triage.fields import Field


@dataclass(frozen=True)
class TermMatrix:
    blocks: Mapping[Field, sparse.csr_matrix]
    """Their columns, end to end, are those of a `Vocabulary`."""

    def __len__(self) -> int:
        return int(next(iter(self.blocks.values())).shape[0])

    def rows(self, rows: Ints | Mask) -> "TermMatrix":
        return TermMatrix({field: block[rows] for field, block in self.blocks.items()})

    def only(self, fields: Iterable[Field]) -> "TermMatrix":
        return TermMatrix({field: self.blocks[field] for field in fields})

    def columns(self, columns: Ints) -> sparse.csr_matrix:
        """These columns, which are in rising order."""
        blocks = [sparse.csr_matrix((len(self), 0))]
        for _, block, span in self._spans():
            if len(own := columns[(span.start <= columns) & (columns < span.stop)]):
                blocks.append(block[:, own - span.start])
        return sparse.hstack(blocks, format="csr")

    def stacked(self) -> sparse.csr_matrix:
        return sparse.hstack(list(self.blocks.values()), format="csr")

    def having(self) -> Ints:
        """For each term, the number of rows that have it."""
        return np.concatenate([block.getnnz(axis=0) for block in self.blocks.values()])

    def map(self, function: Callable[[np.ndarray], np.ndarray]) -> "TermMatrix":
        """Apply `function` to the entries that are not zero."""
        return TermMatrix({field: _with_data(block, function(block.data)) for field, block in self.blocks.items()})

    def dot(self, by_column: Floats) -> dict[Field, Floats]:
        """Each field's share of the product with a vector."""
        return {field: block @ by_column[span] for field, block, span in self._spans()}

    def times(self, by_column: Floats, by_row: Mapping[Field, Floats] | None = None) -> "TermMatrix":
        blocks = {}
        for field, block, span in self._spans():
            data = block.data * by_column[span].take(block.indices)
            if by_row:
                data *= np.repeat(by_row[field], np.diff(block.indptr))
            blocks[field] = _with_data(block, data)
        return TermMatrix(blocks)

    def _spans(self) -> Iterator[tuple[Field, sparse.csr_matrix, slice]]:
        start = 0
        for field, block in self.blocks.items():
            yield field, block, slice(start, start := start + block.shape[1])


def _with_data(matrix: sparse.csr_matrix, data: np.ndarray) -> sparse.csr_matrix:
    return sparse.csr_matrix((data, matrix.indices, matrix.indptr), shape=matrix.shape)
