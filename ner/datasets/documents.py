"""A labelled document, independent of its file format."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ner.tags import Span


@dataclass(frozen=True)
class Document:
    """A text with one sentence per line. Its `spans` are sorted and do not overlap."""

    name: str
    text: str
    spans: tuple[Span, ...]

    def split_sentences(self) -> Iterator[Document]:
        starts = [span.start for span in self.spans]
        for line in re.finditer(r"\S[^\n]*", self.text):
            offset = line.start()
            line_spans = self.spans[bisect_left(starts, offset) : bisect_left(starts, line.end())]
            shifted_spans = (Span(span.start - offset, span.end - offset, span.type) for span in line_spans)
            yield Document(self.name, line[0].rstrip(), tuple(shifted_spans))


def join_sentences(sentences: Sequence[Document]) -> Document:
    """Concatenate `sentences` into one document: the inverse of `Document.split_sentences`."""
    spans: list[Span] = []
    offset = 0
    for sentence in sentences:
        spans += (Span(start + offset, end + offset, label) for start, end, label in sentence.spans)
        offset += len(sentence.text) + 1
    return Document(sentences[0].name, "\n".join(sentence.text for sentence in sentences), tuple(spans))
