"""Finds passages that the annotators skipped, which would train a network to predict no entities."""

from collections.abc import Iterable
from itertools import groupby

from ner.datasets.documents import Document, join_sentences
from ner.tagger import Tagger

# Consecutive unlabelled sentences are a gap if a preliminary model finds at least this many entities in them.
MIN_MISSED_ENTITY_COUNT = 4


def split_annotation_gaps(documents: Iterable[Document], detector: Tagger) -> tuple[list[Document], list[Document]]:
    """Return the labelled passages of `documents` and the skipped passages."""
    labelled, skipped = [], []
    for document in documents:
        current_passage: list[Document] = []
        for has_labels, group in groupby(document.split_sentences(), lambda sentence: bool(sentence.spans)):
            sentences = list(group)
            if (
                has_labels
                or sum(map(len, detector.tag_texts([sentence.text for sentence in sentences])))
                < MIN_MISSED_ENTITY_COUNT
            ):
                current_passage += sentences
            else:
                skipped.append(join_sentences(sentences))
                labelled += [join_sentences(current_passage)] if current_passage else []
                current_passage = []
        labelled += [join_sentences(current_passage)] if current_passage else []
    return labelled, skipped
