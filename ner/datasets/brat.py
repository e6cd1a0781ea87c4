"""brat's standoff format: a `.txt` file, and an `.ann` file of offsets into it."""

import re
from collections.abc import Iterator

from legislation.errors import InputError
from ner.datasets.documents import Document
from ner.tags import Span

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,12} +\d{1,12}(?:;\d{1,12} +\d{1,12})*)\s+(\S.*)")
# Relations, events, attributes, normalisations, equivalences and notes.
_NON_ENTITY = re.compile(r"(?:[REAMN#]\d+|\*)\s")
_LINE_END = re.compile(r"\r*\n|\r")


def parse_brat(text: str, annotations: str, name: str) -> Document:
    """Parse `annotations`, the content of the file `name`. Of nested entities, keep the outermost."""
    unix_text = _LINE_END.sub("\n", text)
    errors = []
    # The offsets may predate a change of the line terminators or of the byte order mark.
    for candidate in (text, unix_text, unix_text.replace("\n", "\r\n"), f"\ufeff{text}"):
        try:
            return _build_document(name, candidate, list(_parse_spans(candidate, annotations, name)))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _parse_spans(text: str, annotations: str, name: str) -> Iterator[Span]:
    for line_number, line in enumerate(map(str.strip, _LINE_END.split(annotations)), 1):
        if not line or _NON_ENTITY.match(line):
            continue
        location = f"{name}, line {line_number}"
        if not (entity := _ENTITY.fullmatch(line)):
            raise InputError(f"{location}: expected an entity such as 'T1 PER 0 5 Maria', not {line[:60]!r}")
        fragments = [[int(offset) for offset in fragment.split()] for fragment in entity[2].split(";")]
        words = " ".join(text[start:end] for start, end in fragments)
        if words.split() != entity[3].split():
            raise InputError(f"{location}: the text has {words[:60]!r} at these offsets, not {entity[3][:60]!r}")
        yield from (Span(start, end, entity[1]) for start, end in fragments)


def _build_document(name: str, text: str, spans: list[Span]) -> Document:
    """Normalize the line terminators to LF, replace those inside a span with a space, and adjust the offsets."""
    parts: list[str] = []
    kept_spans = []
    input_offset = output_offset = 0
    for start, end, label in sorted(spans, key=lambda span: (span.start, -span.end)):
        if start < input_offset or not (words := text[start:end].strip()):
            continue
        start = text.index(words, start)
        prefix = _LINE_END.sub("\n", text[input_offset:start]).lstrip("\ufeff")
        span_text = _LINE_END.sub(" ", words)
        parts += (prefix, span_text)
        output_offset += len(prefix) + len(span_text)
        kept_spans.append(Span(output_offset - len(span_text), output_offset, label))
        input_offset = start + len(words)
    suffix = _LINE_END.sub("\n", text[input_offset:]).lstrip("\ufeff")
    return Document(name, "".join(parts) + suffix, tuple(kept_spans))
