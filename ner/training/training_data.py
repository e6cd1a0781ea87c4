"""The labelled documents of one training run, and the held-out split."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from legislation.errors import InputError
from ner.datasets.documents import Document, join_sentences
from ner.datasets.label_mapping import collect_labels

HELD_OUT_INTERVAL = 8
# Prose has a comma in every 10 to 30 words.
_WORDS_PER_COMMA = 200


@dataclass(frozen=True)
class TrainingData:
    language: str
    label_types: dict[str, str]
    training: list[Document]
    held_out: list[Document]
    # Labelled text from another domain, such as news when the target domain is legislation.
    related: list[Document]
    # Whether the annotators skipped whole passages, and some entities in the other passages.
    partly_labelled: bool
    # Whether the networks are also trained on the held-out documents.
    train_on_held_out: bool

    def __post_init__(self) -> None:
        if not self.types:
            raise InputError("no entity is labelled in the training split of the text")

    @cached_property
    def types(self) -> list[str]:
        return sorted(collect_labels(self.training))

    @cached_property
    def punctuated(self) -> bool:
        """False if the commas were removed from the training text."""
        texts = [document.text for document in self.training]
        comma_count = sum(len(re.findall(r"(?<!\d),", text)) for text in texts)
        return comma_count * _WORDS_PER_COMMA > sum(len(text.split()) for text in texts)


def partition_sentences(documents: Sequence[Document], min_part_count: int) -> list[Document]:
    """Regroup the sentences into at least `min_part_count` documents, if there are that many sentences."""
    sentences = [sentence for document in documents for sentence in document.split_sentences()]
    part_size = max(1, len(sentences) // min_part_count)
    return [join_sentences(sentences[start : start + part_size]) for start in range(0, len(sentences), part_size)]


def split_held_out(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Return (training, held-out) documents, holding out every eighth. If there are few, partition them first."""
    if len(documents) < 2 * HELD_OUT_INTERVAL:
        documents = partition_sentences(documents, 10 * HELD_OUT_INTERVAL)
    if len(documents) < HELD_OUT_INTERVAL:
        raise InputError(
            f"too little labelled text: {len(documents)} sentences, and training needs "
            f"{HELD_OUT_INTERVAL} or more; in a CoNLL file, a blank line ends each sentence"
        )
    training = list(documents)
    held_out = training[HELD_OUT_INTERVAL - 1 :: HELD_OUT_INTERVAL]
    del training[HELD_OUT_INTERVAL - 1 :: HELD_OUT_INTERVAL]
    return training, held_out
