"""Score the language, article count and state of the acts in `member-states`, as published and without markup.

Each state's acts are sorted by file name. The even indexes are the development half, and the odd ones the test half.

Usage: python benchmarks/score_reading.py DATA [--half test]
"""

import argparse
import csv
import re
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from legislation.errors import InputError
from legislation.reader.acts import read_acts

HALVES = ("development", "test")


def strip_markup(text: str) -> str:
    """Remove the front matter, links, emphasis and the marks of headings, quotations and lists."""
    text = re.sub(r"(?s)\A\s*---\n.*?\n---\n", "", text)
    text = re.sub(r"\[([^\[\]]*)\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)", r"\1", text)
    return re.sub(r"(?m)^[ \t]*(?:#{1,6} |> ?|- )", "", text).replace("*", "")


def score_act(data: bytes, name: str, row: dict[str, str]) -> Counter[str]:
    try:
        act, *other_acts = read_acts(data, name)
    except InputError:
        return Counter(acts=1)
    article_count = sum(provision.kind == "article" for provision in act.provisions)
    has_language = act.language == row["language"]
    return Counter(
        acts=1,
        language=int(has_language),
        correct=int(has_language and article_count == int(row["article_count"]) and not other_acts),
        state=int(act.jurisdiction == row["country"]),
        wrong_state=int(act.jurisdiction not in (None, row["country"])),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="test")
    arguments = parser.parse_args()
    directory = arguments.data / "member-states"
    with (directory / "expected.tsv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=itemgetter("file"))
    published_total, stripped_total = Counter[str](), Counter[str]()
    for state, state_rows in groupby(rows, itemgetter("country")):
        published, stripped = Counter[str](), Counter[str]()
        for row in list(state_rows)[HALVES.index(arguments.half) :: 2]:
            data = (directory / "acts" / row["file"]).read_bytes()
            published += score_act(data, row["file"], row)
            if not row["file"].endswith(".xml"):
                stripped += score_act(strip_markup(data.decode()).encode(), "act.txt", row)
        print(state, dict(published), dict(stripped))
        published_total += published
        stripped_total += stripped
    print("all", dict(published_total), dict(stripped_total))


if __name__ == "__main__":
    main()
