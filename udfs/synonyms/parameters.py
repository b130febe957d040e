"""The parameters of the search for synonyms."""

from typing import Literal

from pydantic import Field

from udfs.parameters import Parameters

SEED_CONFIDENCE = {"screened": 0.5, "paper": 0.999}
MIN_CONFIDENCE = {"screened": 0.3, "paper": 0.0}
MIN_CONFIDENCE_BY_STATUS = {"new": 0.55, "conflicting": 0.7}
"""A pair that the store's genes lack or contradict needs more evidence from the text."""
MIN_CONFIDENCE_WITHOUT_GENES = 0.4


class Mining(Parameters):
    method: Literal["screened", "paper"] = "screened"
    """`paper` is Cohen 2005. `screened` has loose patterns, and weighs evidence for and against each pair."""
    iterations: int = Field(9, ge=1)
    """The most iterations. The search stops sooner when one finds nothing more to try."""
    window: int = Field(4, ge=0, le=12)
    """The most words between two names. `screened` allows 12 across a bracket or a cue such as "called"."""
    min_pattern_count: int = Field(4, ge=1)
    """How often a pattern must occur to be tried."""
    patterns_per_iteration: int = Field(150, ge=1)
    """How many new patterns each iteration tries."""
    seed_confidence: float | None = Field(None, ge=0, le=1)
    """The confidence above which a pair seeds the next iteration: 0.5, or 0.999 for `paper`."""
    min_confidence: float | None = Field(None, ge=0, le=1)
    """What a pair needs: 0.4 (with HGNC, 0.3 if known, 0.55 if new, 0.7 if conflicting); nothing for `paper`."""
    min_inference_count: int = Field(2, ge=1)
    """How often a pair must be found for inference to pass along it."""
    max_group: int = Field(30, ge=2, le=1000)
    """The most names in a group. Inference stays within groups."""
    random_seed: int = Field(0, ge=0)
    """Seeds the genetic search of `paper`: the same number gives the same result."""
    max_matches: int = Field(1_000_000, ge=1)
    """The most counts of a pair in a pattern that the driver holds. Past it, the rarest are left out."""

    @property
    def screened(self) -> bool:
        return self.method == "screened"

    @property
    def seeds_above(self) -> float:
        return SEED_CONFIDENCE[self.method] if self.seed_confidence is None else self.seed_confidence

    @property
    def accepts_from(self) -> float:
        return MIN_CONFIDENCE[self.method] if self.min_confidence is None else self.min_confidence

    def accepts(self, confidence: float, status: str | None, is_clear: bool) -> bool:
        """Whether a pair is accepted. A `min_confidence` that the user gave is the only condition."""
        if not self.screened or self.min_confidence is not None:
            return confidence >= self.accepts_from
        if status in MIN_CONFIDENCE_BY_STATUS:
            return is_clear and confidence >= MIN_CONFIDENCE_BY_STATUS[status]
        return confidence >= (self.accepts_from if status else MIN_CONFIDENCE_WITHOUT_GENES)
