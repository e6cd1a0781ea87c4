"""Replays amendments, and compares the results with the publishers' consolidated texts.

Usage: python benchmarks/consolidation_replay.py INDEX_TSV CASES_DIRECTORY
"""

import csv
import datetime
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

from legislation.amendments.applier import apply_operations
from legislation.amendments.model import Consolidation
from legislation.amendments.paths import create_step, normalize_name
from legislation.language import get_official_language
from legislation.model import Act
from legislation.reader.acts import read_acts
from linking.citations.amendment_targets import find_operations_on

# White space, quotation marks, dashes, and the marks of footnotes and of amendments ("F1[…]").
IGNORED_TEXT = re.compile(r"""\( ?\^?\*+\d* ?\)|\( ?\^\d+ ?\)|F\d+ ?\[(?:\.\.\.)?|[\[\]\s«»“”‘’"'\-‐‑–—−]""")


def is_held_out(row_index: int) -> bool:
    """Every third case was set aside before the parser was written."""
    return row_index % 3 == 2


def collect_article_texts(act: Act) -> dict[str, str]:
    """Return the heading, numbers and text of each article, by normalized name."""
    parts = defaultdict(list)
    parent_addresses = {provision.address[:-1] for provision in act.provisions}
    for provision in act.provisions:
        kind, name = provision.address[0]
        if kind == "article" and provision.kind != "deleted":
            # Irish revised Acts have editorial headings, and publishers differ on keeping a deleted unit's number.
            heading = "" if act.jurisdiction == "IE" else provision.heading
            has_content = normalize_text(provision.text) or provision.address in parent_addresses
            number = provision.number if provision.address[1:] and has_content else ""
            parts[normalize_name(name)] += [heading, number, provision.text]
    # Some publishers keep the heading of a repealed article.
    return {name: " ".join(filter(None, texts)) if any(texts[1:]) else "" for name, texts in parts.items()}


def normalize_text(text: str) -> str:
    return IGNORED_TEXT.sub("", unicodedata.normalize("NFKC", text))


def replay_case(row: dict[str, str], base: Act, amending_acts: list[Act]) -> Consolidation:
    operations = [operation for act in amending_acts for operation in find_operations_on(base, act)]
    return apply_operations(base, operations, datetime.date.fromisoformat(row["date"]))


def classify_articles(row: dict[str, str], base: Act, result: Consolidation, expected: Act) -> dict[str, list[str]]:
    """Return the outcomes of each article."""
    before, actual, after = (collect_article_texts(act) for act in (base, result.act, expected))
    language = get_official_language(base.language)
    changed = {
        normalize_name(create_step("article", label, language).name) for label in row["changed_articles"].split(",")
    }
    marked = set(map(normalize_name, result.marked_articles))
    outcomes = {}
    for name in {*before, *actual, *after, *changed}:
        text = normalize_text(actual.get(name, ""))
        is_equal = text == normalize_text(after.get(name, ""))
        outcomes[name] = ["all", *["all equal"] * is_equal]
        if name in changed:
            outcomes[name] += ["changed", "equal" if is_equal else "marked" if name in marked else "unmarked"]
        elif text != normalize_text(before.get(name, "")):
            outcomes[name].append("other changed")
    return outcomes


def format_table(counts_by_group: dict[tuple[str, str], Counter[str]]) -> str:
    lines = [
        "| Cases | Part | Changed articles | Equal | Wrong, marked | Wrong, unmarked | Others changed | All articles |",
        "|---|---|---|---|---|---|---|---|",
    ]
    for group, counts in sorted(counts_by_group.items()):
        shares = [
            f"{counts[name]} ({counts[name] / counts['changed']:.1%})" for name in ("equal", "marked", "unmarked")
        ]
        overall = f"{counts['all equal'] / counts['all']:.1%} of {counts['all']}"
        lines.append(
            f"| {' | '.join(map(str, [*group, counts['changed'], *shares, counts['other changed'], overall]))} |"
        )
    return "\n".join(lines)


def read_case(directory: Path) -> tuple[Act, list[Act], Act]:
    """Return the base act, the amending acts and the publisher's consolidation."""
    base, amending_acts, expected = (
        [read_acts(path.read_bytes(), path)[0] for path in sorted(directory.glob(pattern))]
        for pattern in ("base.*", "amending-*", "expected.*")
    )
    return base[0], amending_acts, expected[0]


def main(index_path: Path, cases_directory: Path) -> None:
    counts_by_group: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    with index_path.open(encoding="utf-8") as file:
        for row_index, row in enumerate(csv.DictReader(file, delimiter="\t")):
            base, amending_acts, expected = read_case(cases_directory / row["case"])
            counts = counts_by_group[row["jurisdiction"], "held out" if is_held_out(row_index) else "development"]
            for outcomes in classify_articles(row, base, replay_case(row, base, amending_acts), expected).values():
                counts.update(outcomes)
    print(format_table(counts_by_group))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
