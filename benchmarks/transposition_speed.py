"""Benchmark search against gensim, USM against a loop over pairs, and the default method.

Times are CPU times on one thread. The encoder is measured only if it is already downloaded.
"""

import os
import resource
import tempfile
import time
from functools import partial
from unittest.mock import patch

import numpy as np
from figures import Figure
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

import kg
from legislation.optional_dependencies import require_gensim
from similarity.alignment.act_features import get_act_features
from similarity.baselines.topic_models import vectorize_documents
from similarity.baselines.usm import MIN_SPELLING_SIMILARITY, NGRAM_LENGTH, average_by_inverse_variance, compute_usm
from similarity.encoder.sentence_encoder import find_local_encoder
from similarity.matching import match_provisions
from similarity.scorer import Scorer, lemmatize_units
from similarity.search import SearchIndex

REPEAT_COUNT = 3


def measure_cpu_time(call, repeat_count=1):
    """Return the minimum CPU time of `repeat_count` calls, and the result of the last one."""
    times = []
    for _ in range(repeat_count):
        start_time = time.process_time()
        result = call()
        times.append(time.process_time() - start_time)
    return min(times), result


def read_luxembourg_acts(context):
    files = context.unpack_archives("corpus", sorted((context.data_directory / "corpus").glob("*.tar.xz")))
    return (act for path in files if path.parent.name == "fr-LU" for act in kg.read(path))


def read_pair(context, name):
    directory = context.data_directory / "transposition" / name
    return [kg.read(next(directory.glob(f"{role}.*")))[0] for role in ("directive", "act")]


def measure_search(context):
    require_gensim("the search benchmark")
    from gensim.similarities import SparseMatrixSimilarity

    index = SearchIndex.from_acts(read_luxembourg_acts(context))
    queries = index.build_queries(read_pair(context, "32019L1937-LU")[0])
    seconds, cosines = measure_cpu_time(lambda: index.compute_cosines(queries), REPEAT_COUNT)
    peak_gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    # gensim receives precomputed vectors and all queries in one call, which is its fastest configuration.
    gensim_index = SparseMatrixSimilarity(None)
    gensim_index.index, gensim_index.normalize = csr_matrix(index.vectors), False
    reference_seconds, expected = measure_cpu_time(
        lambda: gensim_index.get_similarities(csr_matrix(queries)), REPEAT_COUNT
    )
    np.testing.assert_allclose(cosines.T, expected, atol=1e-5)
    description = f"{queries.shape[0]} provisions against {len(cosines):,} of {len(index.act_offsets) - 1:,} acts"
    cells = (
        f"{1000 * seconds:.0f} ms, {peak_gigabytes:.2f} GB at the peak",
        f"gensim: {1000 * reference_seconds:.0f} ms",
    )
    return Figure(description, *cells, f"{reference_seconds / seconds:.1f}", "2 times, under 2 GB")


def compute_usm_pairwise(left, right, use_character_ngrams):
    """Compute USM with a loop over pairs. The features of each document are still computed only once."""
    texts, rows = [*left, *right], vectorize_documents([*left, *right])
    weights = [dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in rows]
    items = map(" ".join, texts) if use_character_ngrams else texts
    ngrams = [
        {item[start : start + NGRAM_LENGTH] for start in range(max(len(item) - NGRAM_LENGTH + 1, bool(item)))}
        for item in items
    ]
    words = [list(set(terms)) for terms in texts]
    measures = np.zeros((3, len(left), len(right)))
    for row, column in np.ndindex(len(left), len(right)):
        other_row = len(left) + column
        shared = len(ngrams[row] & ngrams[other_row])
        scorer = Levenshtein.normalized_similarity
        is_similar = cdist(words[row], words[other_row], scorer=scorer, score_cutoff=MIN_SPELLING_SIMILARITY - 1e-6) > 0
        measures[:, row, column] = (
            sum(weights[row][term] * weights[other_row][term] for term in weights[row].keys() & weights[other_row]),
            shared / max(len(ngrams[row]) + len(ngrams[other_row]) - shared, 1),
            (is_similar.any(axis=0).sum() + is_similar.any(axis=1).sum()) / max(sum(is_similar.shape), 1),
        )
    return average_by_inverse_variance(list(measures))


def measure_usm(context, use_character_ngrams):
    left, right = (lemmatize_units(act, "paragraph") for act in read_pair(context, "32020L1828-IE"))
    seconds, scores = measure_cpu_time(
        lambda: compute_usm(left, right, use_character_ngrams=use_character_ngrams), REPEAT_COUNT
    )
    reference_seconds, expected = measure_cpu_time(
        lambda: compute_usm_pairwise(left, right, use_character_ngrams), REPEAT_COUNT
    )
    np.testing.assert_allclose(scores, expected, atol=1e-4)
    description = f"USM with {'character' if use_character_ngrams else 'token'} 4-grams, {scores.size:,} pairs"
    cells = (
        f"{1000 * seconds:.0f} ms",
        f"a loop: {1000 * reference_seconds:.0f} ms",
        f"{reference_seconds / seconds:.0f}",
    )
    return Figure(description, *cells, "10 times")


def measure_aligner(context):
    small_pair = read_pair(context, "32008L0104-IE")
    yield Figure("The default, 32008L0104-IE", f"{measure_cpu_time(lambda: match_provisions(*small_pair))[0]:.2f} s")
    large_pair = read_pair(context, "32013L0036-GR")
    for level in ("article", "paragraph") if find_local_encoder() else ():
        cells = []
        with tempfile.TemporaryDirectory() as cache_directory:
            for run in ("first", "again"):
                get_act_features.cache_clear()
                with patch.dict(os.environ, NOMOKG_CACHE=cache_directory, OMP_NUM_THREADS="1"):
                    encoder = find_local_encoder()
                    scorer = Scorer(load_encoder=lambda encoder=encoder: encoder)
                    seconds, _ = measure_cpu_time(partial(match_provisions, *large_pair, level, scorer))
                cells.append(f"{run}: {seconds:.1f} s, {encoder.encoded_text_count:,} texts encoded")
        yield Figure(f"The default, Law 4261/2014 by {level}", "; ".join(cells))


def run_benchmark(context):
    with threadpool_limits(1):
        yield measure_search(context)
        yield from (measure_usm(context, use_character_ngrams) for use_character_ngrams in (True, False))
        yield from measure_aligner(context)
