from collections import Counter

import numpy as np
import pytest

from ner.training.lexicon import build_lexicon
from ner.training.options import SHAPE_FEATURES
from ner.training.vectors import WordVectors


@pytest.fixture
def keras():
    module = pytest.importorskip("keras", reason="requires the train extra")
    module.utils.set_random_seed(0)
    return module


@pytest.fixture
def sample_tokens():
    return ["Η", "έδρα", "του", "Δήμου", "Βέροιας", "Άρτας", ".", "12", "άγνωστη"]


@pytest.fixture
def word_vectors():
    words = ("Η", "ΕΔΡΑ", "ΤΟΥ", "ΔΗΜΟΥ", "ΒΕΡΟΙΑΣ", "ΑΡΤΑΣ", ".")
    return WordVectors(words, np.random.default_rng(0).normal(size=(len(words), 8)).astype(np.float32))


@pytest.fixture
def lexicon(sample_tokens, word_vectors):
    return build_lexicon(Counter(sample_tokens * 3), Counter(sample_tokens), word_vectors, "el", SHAPE_FEATURES["fine"])
