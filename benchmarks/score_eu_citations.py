"""Score the declared directives and the citations of EU acts in the member states' acts.

Usage: python benchmarks/score_eu_citations.py DIRECTORY HALF

DIRECTORY has `expected.tsv` and `acts/`. HALF is 0 for the first, third and so on of each state's acts by file name,
which were used in development, and 1 for the others.
"""

import csv
import re
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from legislation.citations.numbered_acts import find_numbered_citations
from legislation.errors import InputError
from legislation.language import get_supported_language
from legislation.reader.acts import read_acts
from linking.citations.declarations import extract_declarations

# The copies of these states' acts have lost their declarations.
UNLABELLED_STATES = ("FR", "PL")
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()]*)\)")
CELEX_NUMBER = re.compile(r"3\d{4}[LRDF]\d{4}")


def select_rows(directory, half):
    with (directory / "expected.tsv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file, delimiter="\t"), key=lambda row: row["file"])
    return [row for _, group in groupby(rows, lambda row: row["country"]) for row in list(group)[half::2]]


def count_declarations(path, row):
    try:
        acts = read_acts(path.read_bytes(), path.name)
    except InputError as error:
        print(error)
        acts = []
    predicted = {key for act in acts for key in extract_declarations(act).transposed}
    expected = set(CELEX_NUMBER.findall(row["declared_directives"]))
    if predicted != expected:
        print(f"{row['file']}: extra {sorted(predicted - expected)}, missed {sorted(expected - predicted)}")
    return Counter(correct=len(predicted & expected), found=len(predicted), expected=len(expected))


def count_links(path, row):
    """Count the publisher's links to EU acts, and those that a citation at the same offsets gives without the link."""
    counts, language = Counter(), get_supported_language(row["language"])
    for line in filter(CELEX_NUMBER.search, path.read_text(encoding="utf-8").splitlines()):
        citations = find_numbered_citations(MARKDOWN_LINK.sub(r"\1", line), language)
        for link in MARKDOWN_LINK.finditer(line):
            if celex_number := CELEX_NUMBER.search(link[2]):
                start = len(MARKDOWN_LINK.sub(r"\1", line[: link.start()]))
                overlapping = (item for item in citations if item.start < start + len(link[1]) and start < item.end)
                keys = {act.key for citation in overlapping for act in citation.acts}
                outcome = "same act" if celex_number[0] in keys else "other act" if keys else "missed"
                counts[row["country"], outcome] += 1
                if outcome != "same act":
                    print(f"{row['file']}: {outcome}: {line[max(0, link.start() - 50) : link.end()][:200]}")
    return counts


if __name__ == "__main__":
    data_directory, declarations, links = Path(sys.argv[1]), Counter(), Counter()
    for expected_row in select_rows(data_directory, int(sys.argv[2])):
        act_path = data_directory / "acts" / expected_row["file"]
        if expected_row["country"] not in UNLABELLED_STATES:
            declarations += count_declarations(act_path, expected_row)
        links += count_links(act_path, expected_row)
    f1 = 2 * declarations["correct"] / (declarations["found"] + declarations["expected"])
    print(f"declared directives: {dict(declarations)}, F1 {f1:.3f}")
    print(f"publishers' links: {sorted(links.items())}")
