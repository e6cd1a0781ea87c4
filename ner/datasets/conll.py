"""The CoNLL format: one token and its tag per line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legislation.errors import InputError
from ner.datasets.documents import Document
from ner.tags import Span

# IOB1, IOB2, BIOES and BILOU.
_TAG = re.compile(r"O|([BIESLU])-(\S+)")
_BEGIN_PREFIXES, _END_PREFIXES = ("B", "S", "U"), ("E", "L", "S", "U")
_COLUMN = re.compile(r"[^ \t\u00a0]+")
_DOCUMENT_START = "-DOCSTART-"


class _Row(NamedTuple):
    token: str
    prefix: str | None
    type: str | None


def parse_conll(text: str, name: str) -> list[Document]:
    """Parse the documents in `text`. The token is in the first column and the tag in the last."""
    documents: list[tuple[str, list[list[_Row]]]] = [(name, [[]])]
    for line_number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        columns = _COLUMN.findall(line)
        sentences = documents[-1][1]
        if not line.strip():
            sentences.append([])
        elif columns[0] == _DOCUMENT_START:
            title = " ".join(columns[1:])
            documents.append((title if title[:3] not in ("", "O", "-X-") else name, [[]]))
        elif len(columns) > 1 and (tag := _TAG.fullmatch(columns[-1])):
            sentences[-1].append(_Row(columns[0], tag[1], tag[2]))
        elif not (columns[0] == "#" and len(columns) > 2 and not sentences[-1]):
            raise InputError(
                f"{name}, line {line_number}: expected a token and then a tag such as O, B-PER or "
                f"I-PER, not {line.strip()[:60]!r}"
            )
    return [_build_document(title, sentences) for title, sentences in documents if any(sentences)]


def _build_document(name: str, sentences: Sequence[Sequence[_Row]]) -> Document:
    lines: list[str] = []
    spans: list[Span] = []
    offset = 0
    for rows in filter(None, sentences):
        spans += _decode_spans(rows, offset)
        lines.append(" ".join(row.token for row in rows))
        offset += len(lines[-1]) + 1
    return Document(name, "\n".join(lines), tuple(spans))


def _decode_spans(rows: Sequence[_Row], offset: int) -> Iterator[Span]:
    current: Span | None = None
    is_closed = False
    for token, prefix, label in rows:
        end = offset + len(token)
        if current and label == current.type and not is_closed and prefix not in _BEGIN_PREFIXES:
            current = current._replace(end=end)
        else:
            if current:
                yield current
            current = Span(offset, end, label) if label else None
        is_closed = prefix in _END_PREFIXES
        offset = end + 1
    if current:
        yield current
