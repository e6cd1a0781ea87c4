"""word2vec, fastText and paragraph vectors (section 4.2 of the paper).

Training needs gensim. So does inferring paragraph vectors, which trains a vector for each document.
"""

import logging
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from legislation.errors import InputError
from legislation.optional_dependencies import require_gensim
from similarity.model_file import LANGUAGES_KEY, VOCABULARY_KEY, ModelFile
from similarity.registry import PARAGRAPH_VECTORS
from similarity.terms import Documents, Matrix, compute_idf, count_terms, normalize_rows

logger = logging.getLogger(__name__)

DEFAULT_DIMENSIONS = 128
DEFAULT_EPOCHS = 5
_CONTEXT_OPTIONS = {"window": 5, "min_count": 5}
_LEARNING_RATE = 0.1
# fastText's default of two million buckets makes a file of 1 GB, most of which a legal corpus does not use.
_BUCKET_COUNT = 100_000
_MIN_NGRAM_LENGTH, _MAX_NGRAM_LENGTH = 3, 6
_INFERENCE_LEARNING_RATES = np.linspace(0.025, 0.0001, 50)
# Stored format: two array names and a metadata key; and the output layers of PV-DM (dm=1) and PV-DBOW (dm=0).
_VECTORS_KEY, _NGRAM_VECTORS_KEY, _WORD_COUNTS_KEY = "vectors", "grams", "counts"
_OUTPUT_LAYER_KEYS = {1: "output 1", 0: "output 0"}


def train_embeddings(
    method: str,
    documents: Documents,
    language: str,
    *,
    dimensions: int = DEFAULT_DIMENSIONS,
    epochs: int = DEFAULT_EPOCHS,
    seed: int = 1,
    jobs: int = 1,
) -> ModelFile:
    """Train `method`, one of `EMBEDDING_MODELS`. The result is deterministic only with `jobs=1`."""
    require_gensim(f"training {method}")
    from gensim.models import Doc2Vec, FastText, Word2Vec
    from gensim.models.doc2vec import TaggedDocument

    logger.info("Training %s on %d documents for %d epochs", method, len(documents), epochs)
    options = {"vector_size": dimensions, "epochs": epochs, "seed": seed, "workers": jobs, **_CONTEXT_OPTIONS}
    word_options = {"sg": method.endswith("skipgram"), "alpha": _LEARNING_RATE, **options}
    arrays = {}
    if method == PARAGRAPH_VECTORS:
        tagged_documents = [TaggedDocument(terms, [index]) for index, terms in enumerate(documents)]
        models = {dm: _fit_model(Doc2Vec(dm=dm, **options), tagged_documents) for dm in _OUTPUT_LAYER_KEYS}
        model, arrays = models[1], {key: models[dm].syn1neg for dm, key in _OUTPUT_LAYER_KEYS.items()}
    elif method.startswith("word2vec"):
        model = _fit_model(Word2Vec(negative=16, **word_options), documents)
    else:
        ngram_options = {"bucket": _BUCKET_COUNT, "min_n": _MIN_NGRAM_LENGTH, "max_n": _MAX_NGRAM_LENGTH}
        model = _fit_model(FastText(negative=5, **ngram_options, **word_options), documents)
        arrays = {_NGRAM_VECTORS_KEY: model.wv.vectors_ngrams}
    words = model.wv.index_to_key
    counts = [int(model.wv.get_vecattr(word, "count")) for word in words]
    metadata = {LANGUAGES_KEY: [language], VOCABULARY_KEY: words, _WORD_COUNTS_KEY: counts}
    return ModelFile(method, metadata, {_VECTORS_KEY: model.wv.vectors, **arrays})


def _fit_model(model: Any, documents: Sequence[Any]) -> Any:
    model.build_vocab(documents)
    if not len(model.wv):
        raise InputError(f"the corpus is too small: no word occurs at least {model.min_count} times")
    model.train(documents, total_examples=len(documents), epochs=model.epochs)
    return model


def embed_documents(model: ModelFile, documents: Documents, pooling: str) -> Matrix:
    """Pool the word vectors of each document. `pooling` is "sum", "average" or "idf" (an IDF-weighted average)."""
    counts = count_terms(documents)
    vectors = _embed_words(model, dict.fromkeys(chain(*documents)))
    if pooling == "idf":
        vectors *= compute_idf(counts)[:, np.newaxis]
    lengths = np.maximum(counts.sum(axis=1), 1)[:, np.newaxis]
    return np.asarray(counts @ vectors / (1 if pooling == "sum" else lengths), np.float32)


def find_nearest_words(model: ModelFile, word: str, count: int = 4) -> list[str]:
    """Return the `count` other words that are most similar to `word`, or [] if it has no vector."""
    vector = _embed_words(model, [word])[0]
    if not vector.any():
        return []
    rows = np.argsort(-normalize_rows(model.arrays[_VECTORS_KEY]) @ vector)[: count + 1]
    return [other for row in rows if (other := model.metadata[VOCABULARY_KEY][row]) != word][:count]


@lru_cache(maxsize=4)
def _index_vocabulary(model: ModelFile) -> dict[str, int]:
    return {word: row for row, word in enumerate(model.metadata[VOCABULARY_KEY])}


def _embed_words(model: ModelFile, words: Iterable[str]) -> Matrix:
    table, rows = model.arrays[_VECTORS_KEY], _index_vocabulary(model)
    vectors = [table[rows[word]] if word in rows else _embed_unknown_word(model, word) for word in words]
    return np.array(vectors, np.float32).reshape(len(vectors), table.shape[1])


def _embed_unknown_word(model: ModelFile, word: str) -> Matrix:
    """Return the mean of the word's n-gram vectors for a fastText model, and zeros for any other."""
    if (table := model.arrays.get(_NGRAM_VECTORS_KEY)) is None:
        return np.zeros(model.arrays[_VECTORS_KEY].shape[1], np.float32)
    return np.asarray(table[[value % len(table) for value in compute_ngram_hashes(word)]].mean(axis=0))


def compute_ngram_hashes(word: str) -> Iterator[int]:
    """Yield fastText's hash of each character n-gram of `word`: 32-bit FNV-1a over sign-extended UTF-8 bytes."""
    characters = [memoryview(character.encode()).cast("b") for character in f"<{word}>"]
    for start in range(len(characters)):
        value = 2166136261
        for length, signed_bytes in enumerate(characters[start : start + _MAX_NGRAM_LENGTH], 1):
            for byte in signed_bytes:
                value = (value ^ byte) * 16777619 & 0xFFFFFFFF
            if length >= _MIN_NGRAM_LENGTH:
                yield value


def infer_paragraph_vectors(model: ModelFile, documents: Documents) -> Matrix:
    """Return the concatenated PV-DM and PV-DBOW vectors of each document."""
    require_gensim(f"the {PARAGRAPH_VECTORS} method")
    return np.hstack([normalize_rows(_infer_vectors(model, documents, dm)) for dm in _OUTPUT_LAYER_KEYS])


def _infer_vectors(model: ModelFile, documents: Documents, dm: int) -> Matrix:
    """Replace gensim's `infer_vector`, which is not deterministic because it is seeded by Python's salted hash."""
    from gensim.models.doc2vec_inner import train_document_dbow, train_document_dm

    train_document: Callable[..., int] = train_document_dm if dm else train_document_dbow
    doc2vec = _load_doc2vec(model, dm)
    options = {"learn_words": False, "learn_hidden": False, "doctags_lockf": np.ones(1, np.float32)}
    vectors = np.zeros((len(documents), 1, doc2vec.vector_size), np.float32)
    for terms, vector in zip(documents, vectors, strict=True):
        doc2vec.random = np.random.RandomState(zlib.crc32(" ".join(terms).encode()))
        for learning_rate in _INFERENCE_LEARNING_RATES:
            train_document(doc2vec, list(terms), [0], learning_rate, doctag_vectors=vector, **options)
    return vectors[:, 0]


@lru_cache(maxsize=8)
def _load_doc2vec(model: ModelFile, dm: int) -> Any:
    from gensim.models import Doc2Vec

    word_counts = dict(zip(model.metadata[VOCABULARY_KEY], model.metadata[_WORD_COUNTS_KEY], strict=True))
    doc2vec = Doc2Vec(dm=dm, vector_size=model.arrays[_VECTORS_KEY].shape[1], **_CONTEXT_OPTIONS)
    doc2vec.build_vocab_from_freq(word_counts)
    rows = [_index_vocabulary(model)[word] for word in doc2vec.wv.index_to_key]
    doc2vec.wv.vectors = model.arrays[_VECTORS_KEY][rows]
    doc2vec.syn1neg = model.arrays[_OUTPUT_LAYER_KEYS[dm]][rows]
    return doc2vec
