"""Measure the recall of `search` over the Luxembourg acts, for the directives that they declare.

Usage: python benchmarks/score_search.py DATA WORK_DIRECTORY

The index excludes titles, preambles and digits, so a directive's number cannot affect the ranking.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from figures import BenchmarkContext
from transposition_speed import read_luxembourg_acts

import kg
from linking.citations.declarations import extract_declarations
from similarity.encoder.sentence_encoder import find_local_encoder
from similarity.search import SearchIndex


def main(context):
    acts = list(read_luxembourg_acts(context))
    index, indices_by_directive = SearchIndex.from_acts(acts), defaultdict(set)
    for act_index, act in enumerate(acts):
        for key in extract_declarations(act).transposed:
            indices_by_directive[key].add(act_index)
    encoder = find_local_encoder()
    for language in ("fr", "en") if encoder else ("fr",):
        recalls = defaultdict(list)
        for path in sorted((context.work_directory / "corpus").rglob(f"directives/{language}/*")):
            if expected := indices_by_directive.get(path.stem):
                queries = index.build_queries(kg.read(path)[0], encoder if language == "en" else None)
                ranked = np.argsort(-index.score_acts(queries)).tolist()
                for depth in (1, 10):
                    recalls[depth].append(len(expected.intersection(ranked[:depth])) / len(expected))
        summary = ", ".join(f"at {depth} {fmean(values):.3f}" for depth, values in recalls.items())
        print(f"{len(recalls[1])} directives in {language}, {len(acts):,} acts: recall {summary}")


if __name__ == "__main__":
    main(BenchmarkContext(*map(Path, sys.argv[1:])))
