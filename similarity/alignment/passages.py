"""Split a provision into passages that fit the input length of the sentence encoder."""

import re

# The encoder reads 128 tokens, and a Greek word is about two tokens.
_MAX_WORD_COUNT = 56
_SENTENCE_END = re.compile(r"\n|(?<=[.;·])\s+")


def split_passages(text: str, max_count: int) -> list[str]:
    """Return the first `max_count` passages of `text`, split at sentence boundaries where possible."""
    passages: list[list[str]] = []
    for sentence in _SENTENCE_END.split(text):
        words = sentence.split()
        if passages and (len(passages[-1]) + len(words) <= _MAX_WORD_COUNT or len(passages[-1]) < _MAX_WORD_COUNT // 3):
            words = passages.pop() + words
        passages += [words[start : start + _MAX_WORD_COUNT] for start in range(0, len(words), _MAX_WORD_COUNT)]
        if len(passages) > max_count:
            break
    return [" ".join(words) for words in passages[:max_count]]
