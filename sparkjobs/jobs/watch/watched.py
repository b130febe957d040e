"""What a user watches, as a test of predications."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.concepts import concept_finder
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.variants import AskedVariant, as_variant, has_variant
from udfs.arrays import Mask, to_numpy
from udfs.errors import NAMES_SHOWN, InputError
from udfs.index.arguments import TRIPLE
from udfs.knowledge.hierarchy import Hierarchy
from udfs.query.findings import is_statement, statement_parts
from udfs.schema import TEXT, with_columns
from udfs.vocabulary.tables import CONCEPTS

Pattern = Sequence[list[str] | None]
"""The ids that the subject may have, the predicates, and the object's ids. None stands for any."""


class Watched(NamedTuple):
    patterns: list[Pattern]
    variants: list[AskedVariant]

    @classmethod
    def of(cls, context: Context, entries: Sequence[str], narrower: bool) -> "Watched":
        """The first few entries that cannot be read are refused together."""
        finder = concept_finder(context)
        concepts, statements, variants, faults = [], [], [], []
        for typed in entries:
            try:
                if len(choices := finder.choices(typed)) == 1:
                    concepts.append(choices[0].id)
                elif not choices and is_statement(typed):
                    statements.append([[part] if part else None for part in statement_parts(typed, finder)])
                elif not choices and (variant := as_variant(typed, finder)):
                    variants.append(variant)
                else:
                    finder.find(typed)  # refuses it, with the choices or suggestions
            except InputError as error:
                faults.append(str(error))
                if len(faults) == NAMES_SHOWN:
                    break
        if faults:
            raise InputError("\n".join(faults))
        patterns: list[Pattern] = [[concepts, None, None], [None, None, concepts], *statements]
        return cls(_with_narrower(context, patterns) if narrower else patterns, variants)

    def in_predications(self, rows: pa.Table) -> Mask:
        def fits(pattern: Pattern) -> Mask:
            fitting = np.ones(len(rows), bool)
            for name, values in zip(TRIPLE, pattern, strict=True):
                if values is not None:
                    fitting &= to_numpy(pc.is_in(rows[name].cast(TEXT), pa.array(values, TEXT)))
            return fitting

        return np.any(list(map(fits, self.patterns)), axis=0)

    def in_variant_effects(self, rows: pa.Table) -> Mask:
        """Whoever watches a gene hears of its variants too."""
        return has_variant(self.variants, rows) | self.in_predications(with_columns(rows, subject_id=rows["gene_id"]))


def _with_narrower(context: Context, patterns: list[Pattern]) -> list[Pattern]:
    named = list({concept for pattern in patterns for ids in pattern[::2] for concept in ids or ()})
    hierarchy = Hierarchy.of(context.store.read(CONCEPTS, ["id", "parents"]), pa.array(named, TEXT))

    def widened(ids: list[str] | None) -> list[str] | None:
        return ids and hierarchy.ids.filter(hierarchy.with_narrower(list(map(named.index, ids)))).to_pylist()

    return [[widened(subjects), predicates, widened(objects)] for subjects, predicates, objects in patterns]
