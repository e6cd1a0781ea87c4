"""A persistent cache of text vectors, so that each text is encoded only once."""

import logging
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from legislation.cache_directory import get_cache_directory

logger = logging.getLogger(__name__)

_CREATE_TABLE = "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
_SELECT_VECTOR = "SELECT vector FROM vectors WHERE key = ?"


class VectorCache:
    """An SQLite cache that stores a hash of each text, never the text. It falls back to an in-memory database."""

    def __init__(self, model_key: str) -> None:
        self._model_key = model_key
        directory = get_cache_directory()
        try:
            directory.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(directory / "vectors-1.sqlite", timeout=60)
            self._database.execute(_CREATE_TABLE)
        except (OSError, sqlite3.Error) as error:
            logger.info("Cannot open the vector cache in %s, caching in memory: %s", directory, error)
            self._database = sqlite3.connect(":memory:")
            self._database.execute(_CREATE_TABLE)

    def get_vectors(self, texts: Iterable[str]) -> dict[str, NDArray[np.float16]]:
        vectors = {}
        with suppress(sqlite3.Error):
            for text in set(texts):
                for (data,) in self._database.execute(_SELECT_VECTOR, (self._compute_key(text),)):
                    vectors[text] = np.frombuffer(data, np.float16)
        return vectors

    def store_vectors(self, vectors: Mapping[str, NDArray[np.float16]]) -> None:
        rows = [(self._compute_key(text), vector.tobytes()) for text, vector in vectors.items()]
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)

    def _compute_key(self, text: str) -> bytes:
        return sha256(f"{self._model_key}\n{text}".encode(errors="surrogatepass")).digest()[:16]
