"""Loads user-supplied NER models for `annotate`, `build` and `evaluate ner`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path

from kg.core.types import PathArguments, to_paths
from legislation.errors import UsageError
from legislation.files import read_bytes
from legislation.language import normalize_language_code
from legislation.language_detection import detect_language
from legislation.text.normalization import split_folded_words
from ner.model_file import MAX_MODEL_BYTES
from ner.tagger import Tagger

# An unsupported language shares some stop words with a supported one (Spanish with French), but fewer than this.
_MIN_STOP_WORD_RATIO = 0.12

_load_tagger = lru_cache(maxsize=4)(Tagger)


def read_model_files(paths: PathArguments) -> dict[str, tuple[Path, bytes]]:
    """Return the path and content of each model file by language, after checking that it loads."""
    models: dict[str, tuple[Path, bytes]] = {}
    for path in to_paths(paths):
        data = read_bytes(path, MAX_MODEL_BYTES)
        language = _load_tagger(data, path).language
        first_path, first_data = models.setdefault(language, (path, data))
        if first_data != data:
            raise UsageError(f"{first_path} and {path} are both for the language {language}; specify only one")
    return models


def load_taggers(paths: PathArguments) -> dict[str, Tagger]:
    """Load the model files at `paths` and return the taggers by language."""
    return {language: _load_tagger(data, path) for language, (path, data) in read_model_files(paths).items()}


def resolve_text_language(texts: Iterable[str], language_option: str | None) -> str:
    """Return the code of `language_option` if it is set, and otherwise the detected language of `texts`."""
    if language_option:
        if not re.fullmatch("[a-z]{2,3}", code := normalize_language_code(language_option)):
            raise UsageError(f"{language_option!r} is not a language code such as el or de")
        return code
    sample = "\n".join(text[:20_000] for text in islice(texts, 20))
    language = detect_language(sample)
    words = split_folded_words(sample, language.code if language else "")
    stop_word_count = sum(word in language.folded_stop_words for word in words) if language else 0
    if not language or stop_word_count < _MIN_STOP_WORD_RATIO * len(words):
        raise UsageError("cannot detect the language of the text; specify it, for example --language de")
    return language.code
