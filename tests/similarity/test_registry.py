from pkgutil import resolve_name

import pytest

from similarity.registry import METHODS, resolve_method_name


@pytest.mark.parametrize("function", sorted({spec.function for spec in METHODS.values() if spec.family != "aligner"}))
def test_baseline_function_exists(function):
    assert callable(resolve_name(f"similarity.baselines.{function}"))


@pytest.mark.parametrize(
    ("name", "expected"), [(" TF_IDF", "tfidf"), ("svm", "svm-tfidf"), ("fasttext-cbow", "fasttext-cbow-idf")]
)
def test_resolves_aliases(name, expected):
    assert resolve_method_name(name) == expected
