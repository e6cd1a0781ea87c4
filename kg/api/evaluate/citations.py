"""The `evaluate citations` command: scores cited acts and articles, publishers' links, and relations between acts."""

import re
from collections.abc import Iterator

from kg.api.annotate import annotate_lines
from kg.api.evaluate.scores import Counts, Evaluation, read_labelled_lines
from kg.core.types import PathArguments, to_paths
from kg.inputs.json_lines import JsonObject
from legislation.errors import InputError
from legislation.jurisdiction import find_enacting_key
from linking.citations.publisher_links import parse_link_destination
from linking.citations.relation_patterns import AMENDS, BASED_ON, REPEALS
from ontology.identifiers import ActId

# The labels omit acts without a number or date: codes, constitutions and ministerial decisions.
_UNLABELLED_KEY = re.compile(r"[a-z]{2}/(?:code|constitution|decision)\b")
_RELATION_PATTERNS = {AMENDS: "amend|correct", REPEALS: "repeal|replac", BASED_ON: "implement|supplement"}
_ACT_NUMBER = re.compile(r"(\d{1,4})/(\d{1,4})")


def evaluate_citations(files: PathArguments) -> Evaluation:
    """Score the citations that `annotate` finds against labelled JSON lines.

    Args:
        files: JSON Lines files or directories of them. Each line has a `text` and its labels: `acts` and optionally
            `articles`, or `refs`, or `triples`.

    Returns:
        The counts and the errors, for acts, articles, publishers' links and each relation.

    Raises:
        InputError: A file cannot be read, or a line has no valid labels.
    """
    lines, evaluation = list(read_labelled_lines(to_paths(files))), Evaluation()
    for line, response in zip(lines, annotate_lines(map(_build_request, lines)), strict=True):
        links = [link for mention in response["mentions"] for link in mention["links"]]
        try:
            if "refs" in line:
                _count_links(evaluation, line, links)
            elif "triples" in line:
                _count_relations(evaluation, line, links)
            else:
                _count_acts(evaluation, line, links)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f'{line["where"]}: expected "acts" and "articles", or "refs", or "triples"') from error
    evaluation.scores = dict(sorted(evaluation.scores.items()))
    return evaluation


def _build_request(line: JsonObject) -> JsonObject:
    """Pass the whole text as one mention, which gets the links of every citation without running a tagger."""
    mentions = [{"start": 0, "end": len(line["text"]), "type": "legislation"}] * bool(line["text"])
    return {name: line.get(name) for name in ("text", "language", "jurisdiction")} | {"mentions": mentions}


def _count_acts(evaluation: Evaluation, line: JsonObject, links: list[JsonObject]) -> None:
    links = [link for link in links if not _UNLABELLED_KEY.match(link["key"])]
    acts = {link["key"] for link in links}
    articles = {f"{link['key']} {link['article']}" for link in links if "article" in link}
    gold = {f"{key} {article}" for key, article in line.get("articles", ())}
    for name, labels, predicted in (("acts", set(line["acts"]), acts), ("articles", gold, articles)):
        by_language = [f"{name}, {line['language']}"] if line.get("language") else []
        evaluation.compare([name, *by_language], labels, predicted, line)


def _count_links(evaluation: Evaluation, line: JsonObject, links: list[JsonObject]) -> None:
    """Count a publisher's link as recalled if a citation resolves to its act and, if it has one, its article."""
    predicted = {link["key"] for link in links} | {f"{link['key']} {link.get('article')}" for link in links}
    name = f"publishers' links, {line.get('jurisdiction')}"
    for ref in line["refs"]:
        if target := parse_link_destination(ref["href"]):
            expected = f"{target.act.key} {target.article.name if target.article else ''}".strip()
            is_predicted = expected in predicted or expected in map(_resolve_enacting_act, predicted)
            evaluation.count(name, Counts(is_predicted, None, not is_predicted))
            evaluation.note(name, "missed", [expected] * (not is_predicted), line)


def _resolve_enacting_act(citation: str) -> str:
    key, space, article = citation.partition(" ")
    return f"{find_enacting_key(key) or key}{space}{article}"


def _count_relations(evaluation: Evaluation, line: JsonObject, links: list[JsonObject]) -> None:
    """Compare acts by their numbers, because "No" and "(EU)" were removed from the text of the labels."""
    gold = [[part.strip() for part in triple.split(",")] for triple in line["triples"]]
    for relation, pattern in _RELATION_PATTERNS.items():
        labels = {
            f"{_normalize_cited_number(parts[0])} {relation} {_normalize_cited_number(parts[2])}"
            for parts in gold
            if len(parts) == 3 and re.match(pattern, parts[1]) and all(map(_ACT_NUMBER.search, parts[::2]))
        }
        evaluation.compare([relation], labels, set(_extract_triples(links, relation)), line)


def _extract_triples(links: list[JsonObject], relation: str) -> Iterator[str]:
    for link in links:
        for assertion in link.get("relations", ()):
            if assertion["relation"] == relation and "by" in assertion:
                yield f"{_normalize_key_number(assertion['by'])} {relation} {_normalize_key_number(link['key'])}"


def _normalize_cited_number(name: str) -> str:
    """Return the year and the number in `name`, independent of their order and of the century."""
    match = _ACT_NUMBER.search(name)
    return _normalize_numbers(*map(int, match.groups())) if match else ""


def _normalize_key_number(key: str) -> str:
    act = ActId.parse(key)
    return _normalize_numbers(act.year, act.number) if act else key


def _normalize_numbers(*numbers: int) -> str:
    return "/".join(map(str, sorted(number - 1900 if 1950 < number < 2000 else number for number in numbers)))
