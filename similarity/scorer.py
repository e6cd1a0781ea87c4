"""Run any registered method on a directive and an act."""

import logging
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from legislation.errors import InputError, UsageError
from legislation.language import get_official_language
from legislation.model import Act
from similarity.alignment.act_features import get_act_features
from similarity.alignment.aligner import FEATURE_NAMES_KEY, Aligner
from similarity.alignment.candidates import select_candidates
from similarity.encoder.coverage import describe_unsupported_language
from similarity.encoder.sentence_encoder import Encoder, load_or_download_encoder
from similarity.model_file import LANGUAGES_KEY, ModelFile
from similarity.registry import DEFAULT_METHOD, METHODS, AlignerVariant, get_model_name, resolve_method_name
from similarity.stems import extract_lemmas
from similarity.terms import Documents, Matrix, Terms, normalize_rows
from similarity.units import Level

logger = logging.getLogger(__name__)


class Scorer:
    """A method with the user's trained `models`. It calls `load_encoder` only when a pair of acts needs the encoder."""

    def __init__(
        self,
        name: str = DEFAULT_METHOD,
        models: Sequence[ModelFile] = (),
        load_encoder: Callable[[], Encoder] = load_or_download_encoder,
    ) -> None:
        self.name = resolve_method_name(name)
        self.spec = METHODS[self.name]
        self.models = [model for model in models if model.method == get_model_name(self.name)]
        self.threshold = self.spec.threshold
        self._load_encoder = cache(load_encoder)

    def find_incompatibility(self, directive: Act, act: Act) -> str | None:
        """Return the reason why this method cannot compare `directive` with `act`, or None if it can."""
        if self.spec.family == "aligner":
            needs_encoder = self.select_aligner_variant(directive, act) == "semantic"
            reason = describe_unsupported_language(directive.language, act.language) if needs_encoder else None
            return reason and f"cannot compare {directive.key} with {act.key}: {reason}"
        directive_language = get_official_language(directive.language).name
        act_language = get_official_language(act.language).name
        if directive.language != act.language:
            return (
                f"{directive.key} is in {directive_language} and {act.key} is in {act_language}; {self.name} compares "
                f"texts in one language, so use the default method or the directive in {act_language}"
            )
        if self.spec.family == "lexical" or self._find_models(act):
            return None
        command = "transposition GOLD" if self.spec.family == "classifier" else "embeddings CORPUS"
        return (
            f"{self.name} needs a model of {directive_language}: pass --model with the file from "
            f"`nomokg train {command} --method {get_model_name(self.name)} -o FILE`"
        )

    def compute_scores(self, directive: Act, act: Act, level: Level) -> Matrix:
        """Return a matrix with a row for each unit of `directive` and a column for each unit of `act`."""
        if reason := self.find_incompatibility(directive, act):
            raise InputError(reason)
        logger.debug("Scoring %s against %s by %s with %s", directive.key, act.key, level, self.name)
        left, right = get_act_features(directive, level), get_act_features(act, level)
        if not (any(left.terms) and any(right.terms)):
            return np.zeros((len(left.units), len(right.units)), np.float32)
        if self.spec.family == "aligner":
            variant = self.select_aligner_variant(directive, act)
            candidates = select_candidates(left, right, self._load_encoder() if variant == "semantic" else None)
            return self.load_aligner(variant).predict_probabilities(candidates)
        if not self.spec.returns_vectors:
            return self._run_baseline(act, lemmatize_units(directive, level), lemmatize_units(act, level))
        vectors = normalize_rows(self.compute_vectors(directive, act, level))
        return np.asarray(vectors[: len(left.units)] @ vectors[len(left.units) :].T)

    def compute_vectors(self, directive: Act, act: Act, level: Level) -> Matrix:
        """Return a vector for each unit of `directive`, then of `act`. Requires `spec.returns_vectors`."""
        return self._run_baseline(act, [*lemmatize_units(directive, level), *lemmatize_units(act, level)])

    def select_aligner_variant(self, directive: Act, act: Act) -> AlignerVariant:
        """In one language the default method uses no encoder, so its scores are the same on every machine."""
        return "lexical" if self.name == DEFAULT_METHOD and directive.language == act.language else "semantic"

    def load_aligner(self, variant: AlignerVariant) -> Aligner:
        """Load `variant` from the first of the user's models that contains it, or else from the bundled model."""
        user_model = next((model for model in self.models if FEATURE_NAMES_KEY.format(variant) in model.arrays), None)
        return Aligner.from_arrays(variant, (user_model or load_bundled_model()).arrays)

    def _run_baseline(self, act: Act, *documents: Documents) -> Matrix:
        function: Callable[..., Matrix] = resolve_name(f"similarity.baselines.{self.spec.function}")
        return function(*self._find_models(act)[:1], *documents, **self.spec.options)

    def _find_models(self, act: Act) -> list[ModelFile]:
        return [model for model in self.models if act.language in model.metadata[LANGUAGES_KEY]]


def create_scorer(name: str, models: Sequence[ModelFile], load_encoder: Callable[[], Encoder]) -> Scorer:
    """Create a `Scorer`, and raise `UsageError` if one of `models` is for another method."""
    scorer = Scorer(name, models, load_encoder)
    for model in models:
        if model not in scorer.models:
            raise UsageError(f"the model is for {model.method}, not {scorer.name}; pass --method {model.method}")
    return scorer


@cache
def load_bundled_model() -> ModelFile:
    return ModelFile.from_path(Path(__file__).parent / "models" / "aligned.npz")


@lru_cache(maxsize=8)
def lemmatize_units(act: Act, level: Level) -> list[Terms]:
    """Return the lemmas of each unit's heading and text, which are the input of the baselines."""
    features = get_act_features(act, level)
    return [tuple(extract_lemmas(f"{unit.heading} {unit.text}", features.language)) for unit in features.units]
