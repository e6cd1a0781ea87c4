"""Separate the text that an act inserts into other acts, or substitutes there, from its instructions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from legislation.amendments.lexicon import get_lexicon
from legislation.amendments.model import Operation, Path, Step
from legislation.amendments.parser import parse_act
from legislation.amendments.source_text import SourceText
from legislation.amendments.wording import get_wording_parser
from legislation.jurisdiction import get_jurisdiction
from legislation.language import get_official_language
from legislation.model import Act, Address, Provision
from similarity.splitting.names import InsertionNamer, ProvisionName
from similarity.splitting.points import join_provision_texts
from similarity.splitting.quoted_articles import find_quoted_articles
from similarity.splitting.short_names import ShortNames

# Shorter wording has no meaning apart from its instruction.
_MIN_WORDING_WORD_COUNT = 5
# An amending provision with fewer words outside its separated operations is no longer a unit.
_MIN_REMAINDER_WORD_COUNT = 16
_WORD = re.compile(r"[^\W\d]{2,}")
_OMISSION_MARK = "[…]"


class Insertion(NamedTuple):
    """An inserted or substituted provision, at `path` in the amended act. `heading` is that of an inserted article."""

    name: ProvisionName
    path: Path
    heading: str
    text: str


@dataclass
class AmendingProvision:
    """The `insertions` of an article or a paragraph, and the `remainder` of its text, which may be empty."""

    insertions: list[Insertion] = field(default_factory=list)
    remainder: str = ""


@lru_cache(maxsize=8)
def find_amending_provisions(act: Act) -> Mapping[Address, AmendingProvision]:
    """Return the articles and paragraphs of `act` that state or contain inserted provisions, by address."""
    short_names, language = ShortNames(act), get_official_language(act.language)
    parser, amending_verb = get_wording_parser(language, get_jurisdiction(act.jurisdiction)), get_lexicon(language).verb
    parsed_operations = parse_act(act, short_names.find_citations)
    operations_by_article = defaultdict(list)
    for operation in _correct_point_paths(filter(_has_provision_wording, parsed_operations)):
        operations_by_article[operation.evidence.address[0]].append(operation)
    result: dict[Address, AmendingProvision] = {}
    for article_step, members in groupby(act.provisions, lambda provision: provision.address[0]):
        provisions, operations = list(members), operations_by_article[article_step]
        if article_step[0] not in ("article", "body"):
            continue
        source = SourceText(provisions, language, short_names.find_citations)
        if amending_verb.search(source.folded):
            operations = [*operations, *find_quoted_articles(source, parser, operations)]
        if operations:
            operations = [_remove_uncertain_citation(operation, source) for operation in operations]
            result |= _split_article(provisions, source, operations, InsertionNamer(act, short_names.full_names))
    return result


def _correct_point_paths(operations: Iterable[Operation]) -> Iterator[Operation]:
    """Give a lettered "paragraph" that is inserted beside a point the path of a point in the same list."""
    corrected_paths: dict[Path, Path] = {}
    for operation in operations:
        path, anchor = operation.target.path, corrected_paths.get(operation.anchor, operation.anchor)
        if anchor and (path[-1].kind, anchor[-1].kind) == ("paragraph", "point") and path[-1].name.isalpha():
            corrected_paths[path] = (*anchor[:-1], path[-1]._replace(kind="point"))
            yield replace(operation, target=replace(operation.target, path=corrected_paths[path]))
        else:
            yield operation


def _remove_uncertain_citation(operation: Operation, source: SourceText) -> Operation:
    """Leave the act unnamed if another is cited before it on its line, because it may be mentioned only in passing."""
    citation = operation.target.citation
    for provision, provision_start in zip(source.provisions, source.starts, strict=True):
        if citation and provision.address == citation.address:
            base = provision_start + (len(provision.number) + 1 if provision.number and provision.address[1:] else 0)
            offsets = range(provision.text.rfind("\n", 0, citation.start) + 1, citation.start)
            others = filter(None, (source.get_citation(base + offset) for offset in offsets))
            if any(provision.text[other.start : other.end] != citation.text for other in others):
                return replace(operation, target=replace(operation.target, citation=None))
    return operation


def _has_provision_wording(operation: Operation) -> bool:
    return (
        operation.type in ("insert", "replace")
        and bool(operation.target.path)
        and operation.target.path[-1].kind not in ("division", "heading")
        and operation.target.is_resolved
        and not operation.is_inline
        and len(operation.wording.split()) >= _MIN_WORDING_WORD_COUNT
    )


def _split_article(
    provisions: Sequence[Provision], source: SourceText, operations: Sequence[Operation], namer: InsertionNamer
) -> dict[Address, AmendingProvision]:
    """Work on the article's printed text, because a reader can mistake inserted paragraphs for the article's own."""
    hosts = [provision for provision in provisions if provision.kind == "paragraph"] or [provisions[0]]
    hosts_by_address = {host.address: host for host in hosts}
    result: dict[Address, AmendingProvision] = defaultdict(AmendingProvision)
    spans, instructions = [(0, 0)], defaultdict(set)
    single_line = source.text.replace("\n", " ")
    for operation in operations:
        wording = operation.wording.replace("\n", " ")
        # Operations are nearly always in reading order, and two of them can have the same wording.
        start = single_line.find(wording, spans[-1][1])
        if start < 0 and (start := single_line.find(wording)) < 0:
            continue
        spans.append((start, start + len(wording)))
        host = hosts_by_address.get(operation.evidence.address[:2], hosts[0])
        # The introduction of an article belongs to none of its paragraphs.
        source_label = host.label if operation.evidence.address[1:] else provisions[0].label
        instructions[host.address].add(operation.evidence.text)
        result[host.address].insertions += [
            Insertion(namer.create_name(operation, path, source_label), path, heading, text)
            for path, heading, text in _split_wording(operation)
        ]

    is_separated = bytearray(len(source.text))
    for start, end in spans:
        is_separated[start:end] = b"\1" * (end - start)
    offsets = dict(zip((provision.address for provision in source.provisions), source.starts, strict=True))
    starts = [0, *(offsets[host.address] for host in hosts[1:])]
    for host, start, end in zip(hosts, starts, [*starts[1:], len(source.text)], strict=True):
        if host.address in result or 1 in is_separated[start:end]:
            runs = re.finditer(rb"(\x00+)|\x01+", is_separated[start:end])
            text = "".join(source.text[start + r.start() : start + r.end()] if r[1] else _OMISSION_MARK for r in runs)
            text = re.sub(rf"(?:{re.escape(_OMISSION_MARK)}\s+)+(?={re.escape(_OMISSION_MARK)})", "", text).strip()
            text = text.removeprefix(host.number).strip()
            word_count = len(_WORD.findall(text)) - len(_WORD.findall(" ".join(instructions[host.address])))
            result[host.address].remainder = text if word_count >= _MIN_REMAINDER_WORD_COUNT else ""
    return result


def _split_wording(operation: Operation) -> Iterator[tuple[Path, str, str]]:
    """Yield the path, the heading and the text of each paragraph of an inserted article, or else of the wording."""
    path = operation.target.path
    if not operation.provisions:
        yield path, "", operation.wording
        return
    root, *descendants = operation.provisions
    starts = [index for index, provision in enumerate(descendants) if provision.kind == "paragraph"]
    if root.kind != "article" or not starts:
        yield path, root.heading, join_provision_texts(operation.provisions)
        return
    introduction = join_provision_texts([root, *descendants[: starts[0]]])
    for start, end in zip(starts, [*starts[1:], len(descendants)], strict=True):
        paragraph = descendants[start]
        step = Step("paragraph", paragraph.address[-1][1], label=paragraph.label.removeprefix(f"{root.label}."))
        yield (*path, step), root.heading, f"{introduction}\n{join_provision_texts(descendants[start:end])}".strip()
        introduction = ""
