"""The `evaluate ner` command: precision, recall, F1 and errors of named entity recognition."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kg.api.annotate import annotate_lines
from kg.core.types import PathArgument, PathArguments, to_paths
from kg.inputs.ner_models import load_taggers, resolve_text_language
from kg.pipeline.annotator import BUNDLED_MODEL_LANGUAGE
from legislation.errors import UsageError
from ner.datasets.documents import Document
from ner.datasets.files import read_labelled_documents
from ner.datasets.label_mapping import collect_labels, map_labels_to_types, relabel_documents
from ner.metrics import SpanCounts, find_span_errors, score_spans
from ner.tagger import load_greek_tagger
from ner.tags import Span

logger = logging.getLogger(__name__)

_CONTEXT_LENGTH = 40


class NerError(NamedTuple):
    """One recognition error.

    Attributes:
        kind: "missed", "spurious", "type" or "boundary".
        document: The name of the document.
        sentence: The number of the sentence in the document, starting at 1.
        gold_type: The type of the gold entity, or "" if there is none.
        gold: The text of the gold entity, or "".
        predicted_type: The type of the predicted entity, or "" if there is none.
        predicted: The text of the predicted entity, or "".
        context: The text of the entity and around it.
    """

    kind: str
    document: str
    sentence: int
    gold_type: str
    gold: str
    predicted_type: str
    predicted: str
    context: str


@dataclass(frozen=True)
class NerEvaluation:
    """The result of `evaluate_ner`.

    Attributes:
        overlap: The scores when entities match by type and a shared character. Its `by_type`, `macro` and `micro`
            properties give `precision`, `recall` and `f1`.
        strict: The same scores when entities match by type and both boundaries.
        errors: Every error under strict matching.
    """

    overlap: SpanCounts
    strict: SpanCounts
    errors: list[NerError]

    def to_json(self) -> dict[str, Any]:
        """Return the scores, without the errors, as a JSON-serializable dictionary."""
        return {
            name: {
                "types": {
                    entity_type: {"gold": counts.gold[entity_type], **metrics._asdict()}
                    for entity_type, metrics in counts.by_type.items()
                },
                "macro": counts.macro._asdict(),
                "micro": counts.micro._asdict(),
            }
            for name, counts in (("overlap", self.overlap), ("strict", self.strict))
        }


def evaluate_ner(
    files: PathArguments,
    *,
    model: PathArgument | None = None,
    language: str | None = None,
    types: Mapping[str, str] | None = None,
    model_only: bool = False,
) -> NerEvaluation:
    """Score the entities that `annotate` finds in each sentence of labelled files.

    A type that occurs in neither the files nor the model is not scored.

    Args:
        files: CoNLL files, brat files, or directories of either.
        model: A model file from `train_ner`. By default, Greek text uses the bundled model.
        language: The language code of the text. The default is the language of `model`, or else it is detected.
        types: A mapping from labels to entity types that overrides the default one. The type "O" drops a label.
        model_only: Score only the model, without the citation grammar and the entity dictionaries.

    Returns:
        The overlap scores, the strict scores and the errors.

    Raises:
        InputError: A file cannot be read or has no labelled entity, or the model is invalid.
        UsageError: The language cannot be detected or differs from that of `model`, `types` has an unknown label,
            or `model_only` is set and the language has no model.
    """
    documents = read_labelled_documents(to_paths(files))
    models = [] if model is None else [model]
    tagger = next(iter(load_taggers(models).values()), None)
    language_option = language or (tagger.language if tagger else None)
    language_code = resolve_text_language((document.text for document in documents), language_option)
    if tagger and tagger.language != language_code:
        raise UsageError(f"{model} is for the language {tagger.language}, not {language_code}")
    tagger = tagger or (load_greek_tagger() if language_code == BUNDLED_MODEL_LANGUAGE else None)
    if model_only and not tagger:
        raise UsageError(f"no model is bundled for the language {language_code}; specify one with --model")

    model_mapping = tagger.metadata.label_types if tagger else {}
    documents = relabel_documents(documents, map_labels_to_types(collect_labels(documents), types or {}, model_mapping))
    scored_types = collect_labels(documents).union(tagger.metadata.types if tagger else ())
    numbered_sentences = [pair for document in documents for pair in enumerate(document.split_sentences(), 1)]
    texts = [sentence.text for _, sentence in numbered_sentences]
    logger.info("Evaluating %d sentences in language %s", len(texts), language_code)
    tagged = tagger.tag_texts(texts) if tagger and model_only else _annotate_texts(texts, language_code, models)
    predicted = [[span for span in spans if span.type in scored_types] for spans in tagged]
    results = list(zip(numbered_sentences, predicted, strict=True))
    errors = [error for (number, sentence), spans in results for error in _describe_errors(sentence, number, spans)]
    return NerEvaluation(*score_spans((sentence.spans, spans) for (_, sentence), spans in results), errors)


def _annotate_texts(texts: Sequence[str], language: str, models: PathArguments) -> Iterator[list[Span]]:
    for line in annotate_lines(({"text": text} for text in texts), models=models, language=language):
        yield [Span(mention["start"], mention["end"], mention["type"]) for mention in line["mentions"]]


def _describe_errors(sentence: Document, number: int, predicted: Sequence[Span]) -> Iterator[NerError]:
    def describe_span(span: Span | None) -> tuple[str, str]:
        return (span.type, sentence.text[span.start : span.end]) if span else ("", "")

    for kind, gold, prediction in find_span_errors(sentence.spans, predicted):
        start, end, _ = next(span for span in (gold, prediction) if span)
        context = sentence.text[max(0, start - _CONTEXT_LENGTH) : end + _CONTEXT_LENGTH]
        yield NerError(kind, sentence.name, number, *describe_span(gold), *describe_span(prediction), context)
