"""The ways of training that cross-validation compares: the rows of Table 3 of Rubin 2005, and stronger ones."""

from dataclasses import dataclass, replace

from udfs.triage.classifier import Classifier
from udfs.triage.ensemble import fit_ensemble
from udfs.triage.examples import Sample
from udfs.triage.fields import INDEXED_FIELDS, Field
from udfs.triage.parameters import Features, Method, TrainingParameters
from udfs.triage.rubin import fit_log_likelihood, fit_logistic, fit_naive_bayes

SMOOTHING = 100.0
_FIELDS = {Features.MESH: [Field.MESH], Features.WORDS: [Field.WORD], Features.BOTH: [Field.WORD, Field.MESH]}
_FEATURE_NAMES = {Features.MESH: "MeSH terms", Features.WORDS: "words", Features.BOTH: "words and MeSH terms"}
_METHOD_NAMES = {
    Method.ENSEMBLE: "Ensemble",
    Method.LOG_LIKELIHOOD: "Log likelihood",
    Method.NAIVE_BAYES: "Naive Bayes",
    Method.LOGISTIC: "Logistic regression",
}


@dataclass(frozen=True)
class Recipe:
    method: Method
    features: Features
    top: int = 0
    signed: bool = True
    smoothing: float = 0

    @property
    def fields(self) -> list[Field]:
        if self.method == Method.ENSEMBLE:
            return [field for field in Field if self.features == Features.BOTH or field not in INDEXED_FIELDS]
        return _FIELDS[self.features]

    @property
    def on_text(self) -> "Recipe":
        """What stands in for it where a citation has no MeSH."""
        return replace(self, features=Features.WORDS)

    @property
    def method_name(self) -> str:
        return _METHOD_NAMES[self.method]

    @property
    def features_name(self) -> str:
        if self.method == Method.ENSEMBLE:
            return "text and indexing" if self.features == Features.BOTH else "text"
        terms = f"{f'{self.top:,} best' if self.top else 'all'} {_FEATURE_NAMES[self.features]}"
        return f"{terms}, smoothed" if self.smoothing else terms if self.signed else f"{terms}, unsigned"

    def __str__(self) -> str:
        return f"{self.method_name} on {self.features_name}"

    def fit(self, sample: Sample) -> Classifier:
        if self.method == Method.ENSEMBLE:
            return fit_ensemble(sample)
        if self.method == Method.LOG_LIKELIHOOD:
            return fit_log_likelihood(sample, self.smoothing)
        return (fit_logistic if self.method == Method.LOGISTIC else fit_naive_bayes)(sample, self.top, self.signed)


PUBLISHED_LOG_LIKELIHOOD = Recipe(Method.LOG_LIKELIHOOD, Features.MESH, smoothing=0)
SMOOTHED_LOG_LIKELIHOOD = Recipe(Method.LOG_LIKELIHOOD, Features.MESH, smoothing=SMOOTHING)
ENSEMBLE = Recipe(Method.ENSEMBLE, Features.BOTH)
TABLE_3 = (
    *(
        Recipe(method, features, top)
        for top, features in [
            (25, Features.MESH),
            (150, Features.WORDS),
            (350, Features.WORDS),
            (150, Features.MESH),
            (350, Features.BOTH),
        ]
        for method in (Method.NAIVE_BAYES, Method.LOGISTIC)
    ),
    PUBLISHED_LOG_LIKELIHOOD.on_text,
    PUBLISHED_LOG_LIKELIHOOD,
)
STRONGER = (
    *(Recipe(method, Features.BOTH, 1_000, signed=False) for method in (Method.NAIVE_BAYES, Method.LOGISTIC)),
    SMOOTHED_LOG_LIKELIHOOD.on_text,
    SMOOTHED_LOG_LIKELIHOOD,
    ENSEMBLE.on_text,
    ENSEMBLE,
)


def always_shown(with_mesh: bool) -> list[Recipe]:
    """The rows of the comparison. The ensemble takes most of the time, so it is tried only when it may be chosen."""
    quick = [recipe for recipe in (*TABLE_3, *STRONGER) if recipe.method != Method.ENSEMBLE]
    return quick if with_mesh else [recipe.on_text for recipe in quick if recipe.features != Features.MESH]


def candidates(asked: TrainingParameters, with_mesh: bool) -> list[Recipe]:
    """The recipes that the user's settings allow."""
    given = {
        name: value
        for name in ("features", "top", "signed", "smoothing")
        if (value := getattr(asked, name)) is not None
    }
    recipes = [replace(recipe, **given) for recipe in (*TABLE_3, *STRONGER) if asked.method in (None, recipe.method)]
    if asked.method == Method.LOG_LIKELIHOOD and asked.features is None and with_mesh:
        recipes = [recipe for recipe in recipes if recipe.features == Features.MESH]  # the paper's choice
    possible = [recipe for recipe in recipes if (recipe.method, recipe.features) != (Method.ENSEMBLE, Features.MESH)]
    return list(dict.fromkeys(recipe if with_mesh else recipe.on_text for recipe in possible))
