"""Compares the tagger's throughput, from raw text to spans, with the paper's network under Keras `predict`.

The comparison favours the paper's network: its tokens are encoded in advance, its batches have sentences of
similar length, and its scores are not decoded. Its weights are random, which does not affect the time. Both run in
new processes with the same CPU affinity.
"""

import os
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

from figures import Figure

BATCH_SIZE = 256
# Without this limit, a few very long sentences would make padding two thirds of the paper network's input.
MAX_SEQUENCE_LENGTH = 64
REPEAT_COUNT = 5
# The sampling interval of the gazette issues.
ISSUE_STEP = 40


def run_benchmark(context):
    sentences, acts = _read_sentences(context.data_directory), _read_act_passages(context)
    for core_count in sorted({1, len(os.sched_getaffinity(0))}):
        paper_rate = measure_paper_tokens_per_second(context, core_count)
        for workload, groups, target in (
            ("validation sentences", [sentences], "3"),
            ("gazette acts, one at a time", acts, ""),
        ):
            rate = sum(_run_on_cores(core_count, core_count, _measure_tagger_rate, groups))
            yield Figure(
                f"Tagging {workload}, {core_count} core{'s' * (core_count > 1)}",
                f"{rate:,.0f} tokens/s",
                f"the paper's tagger on those sentences: {paper_rate:,.0f} tokens/s",
                f"{rate / paper_rate:.1f}",
                target,
            )


def measure_paper_tokens_per_second(context, core_count=None):
    """Measure BiLSTM-BiLSTM-LR with 150 units on the validation sentences, on all cores by default."""
    return _get_cached_paper_rate(context.data_directory, core_count or len(os.sched_getaffinity(0)))


@cache
def _get_cached_paper_rate(data, core_count):
    (rate,) = _run_on_cores(core_count, 1, _measure_paper_rate, _read_sentences(data))
    return rate


def _read_sentences(data):
    from ner.datasets.files import read_labelled_documents

    issues = read_labelled_documents([data / "ner" / "el-gazette" / "validation.conll.gz"])
    return [line.text for issue in issues for line in issue.split_sentences()]


def _read_act_passages(context):
    """Return the passage texts of each act, grouped as a build passes them to the tagger."""
    import kg

    issues = context.gazette_files[::ISSUE_STEP]
    acts = (act for issue in issues for act in kg.read(issue, on_failure=lambda message: None))
    return [[passage.text for passage in act.passages()] for act in acts]


def _run_on_cores(core_count, process_count, function, argument):
    """Call `function` in `process_count` new processes, because libraries size their thread pools on import."""
    affinity_arguments = (0, sorted(os.sched_getaffinity(0))[:core_count])
    with ProcessPoolExecutor(process_count, get_context("spawn"), os.sched_setaffinity, affinity_arguments) as pool:
        return list(pool.map(function, [argument] * process_count))


def _measure_seconds(call):
    """Time `call`. On one core, use CPU time, which other processes hardly affect."""
    clock = time.process_time if len(os.sched_getaffinity(0)) == 1 else time.perf_counter
    start_time = clock()
    call()
    return clock() - start_time


def _measure_tagger_rate(groups):
    from ner.tagger import GREEK_MODEL_PATH, Tagger

    def time_run():
        # A new tagger has an empty token cache.
        tagger = Tagger.from_file(GREEK_MODEL_PATH)
        return _measure_seconds(lambda: [tagger.tag_texts(texts) for texts in groups])

    tokens = sum(len(tokens) for texts in groups for tokens in _tokenize_texts(texts))
    return tokens / min(time_run() for _ in range(REPEAT_COUNT))


def _measure_paper_rate(texts):
    sentences = _tokenize_texts(texts)
    predict = _build_paper_predictor(sentences)
    # The first call traces the network.
    predict()
    return sum(map(len, sentences)) / min(_measure_seconds(predict) for _ in range(REPEAT_COUNT))


def _tokenize_texts(texts):
    from ner.tokenizer import compile_token_pattern

    return list(filter(None, map(compile_token_pattern(False).findall, texts)))


def _build_paper_predictor(sentences):
    """Return a function that runs the paper's network on the tokenized `sentences`."""
    import keras
    import numpy as np
    import tensorflow as tf

    from ner.token_forms import normalize_tokens
    from ner.training import paper_networks
    from ner.training.examples import build_batches, build_sequence
    from ner.training.options import TrainingOptions
    from ner.training.vectors import WordVectors

    rng = np.random.default_rng(0)
    counts = Counter(token for tokens in sentences for token in tokens)
    words = tuple(dict.fromkeys(normalize_tokens(list(counts), "el")))
    vectors = WordVectors(words, rng.random((len(words), 100), dtype=np.float32))
    options = TrainingOptions.from_defaults("bilstm-bilstm-lr", "fine", 0, units=150)
    encoder = paper_networks.build_paper_encoder(counts, vectors, "el", options)
    network = paper_networks.build_paper_network(encoder, vectors, 6, options)
    chunks = [
        tokens[start : start + MAX_SEQUENCE_LENGTH]
        for tokens in sentences
        for start in range(0, len(tokens), MAX_SEQUENCE_LENGTH)
    ]
    encoded = [build_sequence(encoder.encode_tokens(tokens), np.zeros(len(tokens), int), 1) for tokens in chunks]
    rows = [batch.features for batch in build_batches(encoded, BATCH_SIZE, rng)]
    signature = tf.TensorSpec(network.input.shape, tf.int32)
    dataset = tf.data.Dataset.from_generator(lambda: rows, output_signature=signature)
    dataset = dataset.apply(tf.data.experimental.assert_cardinality(len(rows))).cache()
    # `predict` concatenates the outputs of the batches, so they must have the same shape.
    summed = keras.Model(network.input, keras.ops.sum(network.output, axis=1))
    return lambda: summed.predict(dataset, verbose=0)
