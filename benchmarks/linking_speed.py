"""Times the name index against exhaustive comparison, and the citation grammar on long repetitive input."""

import random

import numpy as np
from figures import Figure, time_call
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from legislation.language import get_supported_language
from linking.citations.resolver import link_text_citations
from linking.entities.label_linker import normalize_label
from linking.greek_names.unit_words import split_label
from linking.string_matching.measures import LEVENSHTEIN, Measure
from linking.string_matching.name_index import NameIndex
from linking.targets.target_set import TargetSet

MENTION_COUNT, LABEL_COUNT, THRESHOLD = 20_000, 500_000, 0.8
LETTERS = "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"
REPEATED_FRAGMENTS = ("1", "1/", "1,", "12/34, ", "ν. 1/", "άρθρα 1, ", "Article 1(", "Directive 1/")


def generate_names(context):
    """Generate labels of one to three words from real names, and mentions of which half are labels with typos."""
    generator = random.Random(1)
    targets = TargetSet((path, path.read_bytes()) for path in context.target_files)
    greek_labels = (label for target in targets for label in target.labels if label.language != "en")
    words = sorted({word for label in greek_labels for word in normalize_label(split_label(label.value)[1]).split()})

    def generate_name():
        return " ".join(generator.choices(words, k=generator.choice((1, 2, 2, 2, 3))))

    def add_typos(label):
        for _ in range(generator.randint(0, 4)):
            index, letter = generator.randrange(len(label) + 1), generator.choice([*LETTERS, ""])
            label = label[:index] + letter + label[index + generator.randint(0, 1) :]
        return label

    labels, mentions = {}, {}
    while len(labels) < LABEL_COUNT:
        labels[generate_name()] = None
    labels = list(labels)
    while len(mentions) < MENTION_COUNT:
        mentions[add_typos(generator.choice(labels)) if len(mentions) % 2 else generate_name()] = None
    return list(mentions), labels


def search_index(mentions, labels):
    index = NameIndex(labels, [Measure(LEVENSHTEIN, THRESHOLD)])
    return [matches[0].score if (matches := index.find_similar(mention)) else 0 for mention in mentions]


def search_exhaustively(mentions, labels):
    """Score all pairs in blocks of similar length, which suits `cdist`. The full matrix would need 40 GB."""
    order, best = np.argsort(list(map(len, mentions))), np.zeros(len(mentions))
    for block in np.array_split(order, 20):
        best[block] = process.cdist(
            [mentions[index] for index in block],
            labels,
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=THRESHOLD - 1e-6,
            workers=2,
        ).max(axis=1)
    return best


def run_benchmark(context):
    mentions, labels = generate_names(context)
    index_seconds, index_scores = time_call(search_index, mentions, labels)
    exhaustive_seconds, expected_scores = time_call(search_exhaustively, mentions, labels)
    is_same = np.isclose(index_scores, expected_scores)[expected_scores > 0]
    yield Figure(
        f"Best link at {THRESHOLD} for {MENTION_COUNT:,} mentions among {LABEL_COUNT:,} labels, with indexing",
        f"{index_seconds:.1f} s; {is_same.sum():,} of {len(is_same):,} links",
        f"`rapidfuzz.process.cdist`, two workers: {exhaustive_seconds:.1f} s",
        f"{exhaustive_seconds / index_seconds:.1f}",
        "5, and 99% of links",
    )

    def time_grammar(fragment, language, length):
        text = fragment * (length // len(fragment))
        return min(time_call(link_text_citations, text, get_supported_language(language))[0] for _ in range(3))

    growth = max(
        time_grammar(fragment, language, 200_000) / time_grammar(fragment, language, 20_000)
        for fragment in REPEATED_FRAGMENTS
        for language in ("el", "en")
    )
    yield Figure(
        "Citation grammar on ten times as long a run of digits, slashes or commas, at worst",
        f"{growth:.1f} times the time",
        target="linear",
    )
