"""The `annotate` command: finds and links the mentions in a document or in JSON lines."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import batched
from pathlib import Path
from typing import Any, get_args

from kg.core.types import PathArgument, PathArguments, to_paths
from kg.inputs.act_files import read_act_files
from kg.inputs.json_lines import MISSING_TEXT_MESSAGE, JsonObject, is_json_lines, parse_json_lines
from kg.inputs.ner_models import load_taggers
from kg.pipeline.annotator import BUNDLED_MODEL_LANGUAGE, Annotator, add_citation_links
from legislation.dates import parse_date
from legislation.errors import InputError
from legislation.files import read_bytes
from legislation.jurisdiction import get_jurisdiction, load_jurisdictions
from legislation.language import get_supported_language, load_languages, normalize_language_code
from legislation.language_detection import detect_language
from legislation.model import Act, Link, Mention, MentionType, get_heading_address
from legislation.text.noise import DenoisedText
from linking.string_matching.measures import DEFAULT_MATCHER
from linking.targets.file_reader import MAX_TARGET_FILE_BYTES
from linking.targets.target_set import TargetSet
from ner.tagger import Tagger

logger = logging.getLogger(__name__)

_LINES_PER_BATCH = 512


def annotate(
    file: PathArgument,
    *,
    targets: PathArguments = (),
    matcher: str = DEFAULT_MATCHER,
    models: PathArguments = (),
    language: str | None = None,
    jurisdiction: str | None = None,
) -> Iterator[JsonObject]:
    """Find and link the mentions in a document or in a JSON Lines file.

    Args:
        file: A document in any supported format, or a `.jsonl` or `.ndjson` file, optionally gzipped, whose lines
            are as for `annotate_lines`.
        targets: Files of the places, persons and other entities to link mentions to.
        matcher: The name of the string matcher that compares mentions with targets.
        models: Model files from `train_ner`, at most one per language.
        language: The language of the document, or of the lines that specify none. Detected by default.
        jurisdiction: The jurisdiction of the document, or of the lines that specify none.

    Returns:
        An iterator of dictionaries, each with a `text` and its `mentions`: one for each heading and text of a
        document, or one for each line of a JSON Lines file.

    Raises:
        InputError: A file cannot be read, or a line, target file or model is invalid.
        UsageError: An option has an invalid value, or two models have the same language.
    """
    path, models = Path(file), to_paths(models)
    if is_json_lines(path):
        return annotate_lines(
            parse_annotation_requests(read_bytes(path), path, models),
            targets=targets,
            matcher=matcher,
            models=models,
            language=language,
            jurisdiction=jurisdiction,
        )
    acts = read_act_files(path, language=language, jurisdiction=jurisdiction)
    annotator = _create_annotator(targets, matcher, load_taggers(models))
    return (line for act in acts for line in _annotate_act(act, annotator))


def annotate_lines(
    lines: Iterable[Mapping[str, Any]],
    *,
    targets: PathArguments = (),
    matcher: str = DEFAULT_MATCHER,
    models: PathArguments = (),
    language: str | None = None,
    jurisdiction: str | None = None,
) -> Iterator[JsonObject]:
    """Find and link the mentions in each of `lines`.

    Args:
        lines: Mappings with a `text`, and optionally a `language`, a `jurisdiction`, a `date` and `mentions`. If a
            line has `mentions`, these are linked and no others are added.
        targets: Files of the places, persons and other entities to link mentions to.
        matcher: The name of the string matcher that compares mentions with targets.
        models: Model files from `train_ner`. Each tags the lines in its language.
        language: The language of the lines that specify none. Detected by default.
        jurisdiction: The jurisdiction of the lines that specify none.

    Yields:
        A copy of each line with its `mentions`, each of which has a `start`, an `end`, a `type` and `links`.

    Raises:
        InputError: A line, target file or model is invalid.
        UsageError: An option has an invalid value, or two models have the same language.
    """
    taggers = load_taggers(models)
    annotator = _create_annotator(targets, matcher, taggers)
    defaults = language and _resolve_language_code(language, taggers), get_jurisdiction(jurisdiction).code
    requests = (_Request.from_line(line, f"line {number}", defaults, taggers) for number, line in enumerate(lines, 1))
    for batch in batched(requests, _LINES_PER_BATCH, strict=False):
        logger.debug("Annotating a batch of %d lines", len(batch))
        texts_by_locale = defaultdict(list)
        for request in batch:
            if request.input_mentions is None:
                texts_by_locale[request.locale].append(request.denoised.text)
        results = {locale: iter(annotator.find_mentions(texts, *locale)) for locale, texts in texts_by_locale.items()}
        for request in batch:
            text = request.denoised.text
            if request.input_mentions is None:
                mentions = next(results[request.locale])
            else:
                mentions = add_citation_links(text, request.input_mentions, *request.locale)
            yield request.build_response(annotator.link_mentions(text, mentions, request.date))


def parse_annotation_requests(data: bytes, source_name: object, models: PathArguments = ()) -> list[JsonObject]:
    """Parse a JSON Lines file and validate every line, so that an invalid line fails before any annotation."""
    taggers = load_taggers(models)
    located_lines = list(parse_json_lines(data, source_name))
    for location, line in located_lines:
        _Request.from_line(line, location, (BUNDLED_MODEL_LANGUAGE, None), taggers)
    return [line for _, line in located_lines]


def _create_annotator(targets: PathArguments, matcher: str, taggers: Mapping[str, Tagger]) -> Annotator:
    files = ((path, read_bytes(path, MAX_TARGET_FILE_BYTES)) for path in to_paths(targets))
    return Annotator(TargetSet(files), matcher, taggers)


def _annotate_act(act: Act, annotator: Annotator) -> Iterator[JsonObject]:
    metadata = act.particulars()
    act_fields = {name: metadata[name] for name in ("language", "jurisdiction", "date")}
    labels = {get_heading_address(provision): provision.label for provision in act.provisions}
    labels |= {provision.address: provision.label for provision in act.provisions}
    for passage, mentions in annotator.annotate_act(act):
        yield {
            "act": act.key,
            "kind": passage.kind,
            "label": labels[passage.address],
            **act_fields,
            "text": passage.text,
            "mentions": [_add_links(_serialize_span(mention), mention) for mention in mentions],
        }


@dataclass(frozen=True)
class _Request:
    """A validated input line. The offsets of `input_mentions` refer to the denoised text."""

    line: Mapping[str, Any]
    denoised: DenoisedText
    language: str
    jurisdiction: str | None
    date: datetime.date | None
    input_mentions: list[Mention] | None

    @classmethod
    def from_line(
        cls, line: object, location: str, defaults: tuple[str | None, str | None], taggers: Mapping[str, Tagger]
    ) -> _Request:
        try:
            if not isinstance(line, Mapping) or not isinstance(line.get("text"), str):
                raise InputError(MISSING_TEXT_MESSAGE)
            denoised = DenoisedText(line["text"])
            line_language = line.get("language")
            language = _resolve_language_code(str(line_language), taggers) if line_language else defaults[0]
            jurisdiction = str(line.get("jurisdiction") or "").strip().upper() or defaults[1]
            language = language or _infer_language(denoised.text, jurisdiction, taggers)
            items = line.get("mentions")
            if items is not None and not isinstance(items, list):
                raise InputError(f'"mentions" must be a list, got {type(items).__name__}')
            mentions = items and [_parse_mention(item, line["text"], denoised, taggers) for item in items]
            date = parse_date(str(line["date"])) if line.get("date") else None
            return cls(line, denoised, language, jurisdiction, date, mentions)
        except InputError as error:
            raise InputError(f"{location}: {error}") from error

    @property
    def locale(self) -> tuple[str, str | None]:
        return self.language, self.jurisdiction

    def build_response(self, mentions: list[Mention]) -> JsonObject:
        to_source = self.denoised.to_source_offset
        shifted = (replace(mention, start=to_source(mention.start), end=to_source(mention.end)) for mention in mentions)
        spans = self.line.get("mentions") or map(_serialize_span, shifted)
        return {**self.line, "mentions": list(map(_add_links, spans, mentions, strict=True))}


def _resolve_language_code(name: str, taggers: Mapping[str, Tagger]) -> str:
    """Accept a supported language, or the language of a model, which may have no citation grammar."""
    code = normalize_language_code(name)
    return code if code in taggers else get_supported_language(name).code


def _infer_language(text: str, jurisdiction: str | None, taggers: Mapping[str, Tagger]) -> str:
    """Prefer the state's languages, because detection fails on a text such as "N. 2683/99"."""
    known_jurisdiction = load_jurisdictions().get(jurisdiction or "")
    if known_jurisdiction and known_jurisdiction.code != "EU":
        detected = detect_language(text)
        return (
            detected.code
            if detected and detected.code in known_jurisdiction.languages
            else known_jurisdiction.languages[0]
        )
    fallback = next(iter(taggers), "en")
    # Detection would misclassify a model's unsupported language as a supported one.
    detected = detect_language(text) if fallback in load_languages() else None
    return detected.code if detected else fallback


def _parse_mention(item: object, text: str, denoised: DenoisedText, taggers: Mapping[str, Tagger]) -> Mention:
    model_types = (entity_type for tagger in taggers.values() for entity_type in tagger.metadata.types)
    types = list(dict.fromkeys([*get_args(MentionType), *model_types]))
    match item:
        case {"start": int(start), "end": int(end), "type": entity_type} if 0 <= start < end <= len(text):
            if entity_type in types:
                return Mention(denoised.from_source_offset(start), denoised.from_source_offset(end), entity_type)
            raise InputError(f"the type {entity_type!r} is not one of {', '.join(types)}")
    raise InputError('a mention needs a "type", and a "start" and an "end" within the text')


def _serialize_span(mention: Mention) -> JsonObject:
    return {"start": mention.start, "end": mention.end, "type": mention.type}


def _add_links(span: Mapping[str, Any], mention: Mention) -> JsonObject:
    return {**span, "links": [_serialize_link(link) for link in mention.links]}


def _serialize_link(link: Link) -> JsonObject:
    citation_fields = {
        "key": link.key,
        "article": link.article,
        "parts": [part._asdict() for part in link.parts],
        "relations": [{"relation": relation} | ({"by": key} if key else {}) for relation, key in link.relations],
    }
    fields = {"iri": link.iri, "method": link.method, "score": link.score}
    return fields | {name: value for name, value in citation_fields.items() if value}
