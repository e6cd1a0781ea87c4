"""Trains skip-gram word vectors on the tagger's tokens. Requires gensim."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from legislation.errors import InputError
from ner.token_forms import normalize_tokens
from ner.tokenizer import compile_token_pattern
from ner.training.options import DEFAULT_VECTOR_DIMENSIONS, DEFAULT_VECTOR_EPOCHS
from ner.training.vectors import WordVectors

# A narrow window groups words by syntactic role, which a tagger needs, instead of by topic.
WINDOW_SIZE = 3
# gensim truncates a line after 10,000 words.
_WORDS_PER_LINE = 1000


class _ProgressReporter(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._epoch_count = 0

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._epoch_count += 1
        self._report(f"word vectors: epoch {self._epoch_count}/{model.epochs}")


def train_word_vectors(
    texts: Iterable[str],
    language: str,
    seed: int,
    report: Callable[[str], None],
    *,
    dimensions: int = DEFAULT_VECTOR_DIMENSIONS,
    epochs: int = DEFAULT_VECTOR_EPOCHS,
    jobs: int = 1,
    min_count: int = 3,
) -> WordVectors:
    """Train a vector for each normalized token in `texts`. The result is deterministic only if `jobs` is 1."""
    model = Word2Vec(sg=1, vector_size=dimensions, window=WINDOW_SIZE, min_count=min_count, workers=jobs, seed=seed)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "corpus.txt")
        with path.open("w", encoding="utf-8") as file:
            for text in texts:
                words = normalize_tokens(compile_token_pattern(False).findall(text), language)
                for start in range(0, len(words), _WORDS_PER_LINE):
                    file.write(" ".join(words[start : start + _WORDS_PER_LINE]) + "\n")
        model.build_vocab(corpus_file=str(path))
        if not len(model.wv):
            raise InputError(f"too little text: no word occurs {min_count} times")
        report(f"word vectors: {model.corpus_total_words:,} tokens, {len(model.wv):,} words")
        callbacks = [_ProgressReporter(report)]
        model.train(corpus_file=str(path), total_words=model.corpus_total_words, epochs=epochs, callbacks=callbacks)
    return WordVectors(tuple(model.wv.index_to_key), model.wv.vectors)
