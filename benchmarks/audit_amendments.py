"""Apply the amendments among a collection of acts, and print random results for a person to check.

Usage: python benchmarks/audit_amendments.py SEED DIRECTORY...

The output has 100 whole-act repeals with their sentences. For a fifth of the acts, it has the share of operations that
apply, and 30 consolidated articles as word differences beside their instructions.
"""

import datetime
import difflib
import random
import re
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from legislation.amendments.applier import apply_operations
from legislation.amendments.parser import parse_act
from legislation.errors import InputError
from legislation.jurisdiction import find_enacting_key
from legislation.reader.acts import read_acts
from linking.citations.resolver import link_act_citations

REPEAL_SAMPLE_SIZE = 100
ARTICLE_SAMPLE_SIZE = 30
CONTEXT_LENGTH = 130
ACT_NUMBER = re.compile(r"\b(\d{1,4})/\s?(\d{4})")


def read_directories(directories):
    """Return the longest copy of each act in `directories`, by key, in order of date."""
    acts = []
    for path in sorted(path for directory in directories for path in Path(directory).rglob("*") if path.is_file()):
        with suppress(InputError):
            acts += read_acts(path.read_bytes(), path.name)
    return index_acts(acts)


def index_acts(acts):
    by_key = {act.key: act for act in sorted(acts, key=lambda act: len(act.provisions))}
    return dict(sorted(by_key.items(), key=lambda item: item[1].date or datetime.date.max))


def list_whole_act_repeals(act):
    """Yield a description of each `eli:repeals` edge to a whole act that the text of `act` states."""
    introduction = ""
    for passage, mentions in zip(act.passages(), link_act_citations(act), strict=True):
        for mention in mentions:
            for link in mention.links:
                for agent in (agent for name, agent in link.relations if name == "repeals" and not link.article):
                    context = passage.text[max(0, mention.start - CONTEXT_LENGTH) : mention.end + 2 * CONTEXT_LENGTH]
                    prefix = introduction[-CONTEXT_LENGTH:] if mention.start < CONTEXT_LENGTH else ""
                    yield (agent or act.key, link.key), f"[{passage.kind}] {prefix} | {context}"
        if passage.kind != "point" or passage.text.endswith(":"):
            introduction = passage.text if passage.text.endswith(":") else ""


def get_article_text(act, name):
    provisions = (provision for provision in act.provisions if provision.address[0] == ("article", name))
    return " ".join(f"{item.number} {item.heading} {item.text}" for item in provisions)


def format_difference(old_text, new_text):
    """Return the changed words, as [-deleted-] and {+inserted+}, with six words of context."""
    old, new = old_text.split(), new_text.split()
    changes = []
    for tag, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            before, after = " ".join(old[max(0, old_start - 6) : old_start]), " ".join(old[old_end : old_end + 6])
            deleted, inserted = abbreviate(old[old_start:old_end]), abbreviate(new[new_start:new_end])
            changes.append(f"{before} [-{deleted}-] {{+{inserted}+}} {after}")
    return "\n    ".join(changes)


def abbreviate(words):
    return " ".join(words if len(words) < 20 else [*words[:8], f"…{len(words) - 16} words…", *words[-8:]])


def keep_citing_articles(act, numbers):
    """Return `act` without the articles that cite none of `numbers`, except the last, which has its commencement."""
    groups = [list(group) for _, group in groupby(act.provisions, key=lambda provision: provision.address[0])]
    articles = [group for group in groups if group[0].kind == "article"]
    kept = [
        provision
        for group in articles
        if group is articles[-1] or any(not numbers.isdisjoint(ACT_NUMBER.findall(item.text)) for item in group)
        for provision in group
    ]
    return replace(act, provisions=tuple(kept))


def replay_amendments(acts, base_keys):
    """Return a count for each outcome, and a description of each article that an amending act changed unmarked."""
    current, outcomes, changes = dict(acts), Counter(), []
    numbers = {(acts[key].number, key.split("/")[2]) for key in base_keys}
    for amending in acts.values():
        operations_by_key = defaultdict(list)
        for operation in parse_act(keep_citing_articles(amending, numbers)):
            key = operation.target.act_key
            operations_by_key[find_enacting_key(key, amending.date) or key].append(operation)
        for key in (operations_by_key.keys() & base_keys) - {amending.key}:
            base = current[key]
            consolidation = apply_operations(base, operations_by_key[key])
            current[key] = consolidation.act
            instructions = defaultdict(dict)
            for result in consolidation.results:
                outcomes["applied" if result.applied else result.reason] += 1
                for name in set(result.articles) - consolidation.marked_articles:
                    instructions[name][result.operation.evidence.text] = None
            for name, texts in instructions.items():
                old_text, new_text = get_article_text(base, name), get_article_text(consolidation.act, name)
                changes.append((f"{amending.key} on {key} article {name}: {' / '.join(texts)}", old_text, new_text))
    return outcomes, sorted(changes)


def print_repeals(acts, seed):
    repeals = sorted(dict(item for act in acts for item in list_whole_act_repeals(act)).items())
    print(f"{len(repeals)} whole-act repeals")
    for (agent, key), sentence in random.Random(seed).sample(repeals, min(REPEAL_SAMPLE_SIZE, len(repeals))):
        print(f"{agent} repeals {key}: {sentence!r}")


def print_replay(acts, seed):
    keys = sorted(key for key, act in acts.items() if act.is_identified and key.count("/") == 3)
    base_keys = set(random.Random(seed).sample(keys, len(keys) // 5))
    outcomes, changes = replay_amendments(acts, base_keys)
    print(f"{outcomes['applied']} of {outcomes.total()} operations on a random fifth of the acts apply")
    for reason, count in outcomes.most_common(15):
        print(f"{count:6} {reason}")
    for instruction, old_text, new_text in random.Random(seed).sample(changes, min(ARTICLE_SAMPLE_SIZE, len(changes))):
        print(f"{instruction}\n    {format_difference(old_text, new_text)}")


if __name__ == "__main__":
    collection = read_directories(sys.argv[2:])
    print_repeals(collection.values(), int(sys.argv[1]))
    print_replay(collection, int(sys.argv[1]))
