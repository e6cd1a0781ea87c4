"""Locate or download paraphrase-multilingual-MiniLM-L12-v2, and encode texts and words with it."""

import json
import logging
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from legislation.errors import InputError
from legislation.text.messages import format_install_command
from similarity.encoder.vector_cache import VectorCache

logger = logging.getLogger(__name__)

MODEL_ID = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The thresholds of the aligner were tuned on the vectors of this commit of the model's repository.
MODEL_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
INSTALL_COMMAND = format_install_command("multilingual")
ENCODER_DIRECTORY_VARIABLE = "NOMOKG_ENCODER"

_MODEL_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_REQUIRED_MODULES = ("huggingface_hub", "onnx", "safetensors", "tokenizers")
_CACHE_BATCH_SIZE = 100

type Vectors = NDArray[np.float32]
type ProgressCallback = Callable[[str, int, int | None], None]


class Encoder(Protocol):
    """Encodes each string as one row, independently of the other strings."""

    def encode_texts(self, texts: Sequence[str]) -> Vectors: ...

    def encode_words(self, words: Sequence[str]) -> Vectors: ...


def is_extra_installed() -> bool:
    return all(map(find_spec, _REQUIRED_MODULES))


def find_local_encoder(progress: ProgressCallback | None = None) -> Encoder | None:
    """Return the encoder if its libraries and files are available locally, or else None."""
    if not is_extra_installed():
        return None
    if directory := os.environ.get(ENCODER_DIRECTORY_VARIABLE):
        if missing := [name for name in _MODEL_FILES if not Path(directory, name).is_file()]:
            raise InputError(f"{ENCODER_DIRECTORY_VARIABLE} is {directory}, which lacks {', '.join(missing)}")
        return MiniLmEncoder(Path(directory), progress)
    from huggingface_hub import try_to_load_from_cache

    paths = [try_to_load_from_cache(MODEL_ID, name, revision=MODEL_REVISION) for name in _MODEL_FILES]
    is_complete = all(isinstance(path, str) for path in paths)
    return MiniLmEncoder(Path(str(paths[0])).parent, progress) if is_complete else None


def require_local_encoder() -> Encoder:
    if not (encoder := find_local_encoder()):
        raise InputError(f"comparing two languages needs {describe_missing_encoder()}")
    return encoder


def describe_missing_encoder() -> str:
    """Describe, for an error message, what the user must install or download."""
    download = "the encoder, which `nomokg transpose` downloads on first use"
    return download if is_extra_installed() else f"the multilingual extra: {INSTALL_COMMAND}"


def load_or_download_encoder(progress: ProgressCallback | None = None) -> Encoder:
    """Return the local encoder, or else download it (480 MB) from Hugging Face."""
    if not is_extra_installed():
        raise InputError(f"comparing two languages needs {describe_missing_encoder()}")
    if encoder := find_local_encoder(progress):
        return encoder
    from huggingface_hub import hf_hub_download

    logger.info("Downloading %s", MODEL_ID)
    try:
        paths = [hf_hub_download(MODEL_ID, name, revision=MODEL_REVISION) for name in _MODEL_FILES]
    except Exception as error:  # The exceptions of huggingface_hub have no common base class.
        raise InputError(
            f"{MODEL_ID} could not be downloaded ({type(error).__name__}); check the connection to Hugging Face, or "
            f"set {ENCODER_DIRECTORY_VARIABLE} to a directory that contains {', '.join(_MODEL_FILES)}"
        ) from error
    return MiniLmEncoder(Path(paths[0]).parent, progress)


class MiniLmEncoder:
    """An `Encoder` that loads the network lazily, on the first cache miss."""

    def __init__(self, model_directory: Path, progress: ProgressCallback | None = None) -> None:
        self._model_directory, self._progress = model_directory, progress
        self._word_vectors: dict[str, Vectors] = {}
        self.encoded_text_count = 0

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        vectors = self._cache.get_vectors(texts)
        missing = [text for text in dict.fromkeys(texts) if text not in vectors]
        logger.debug("Encoding %d texts; %d are cached", len(missing), len(vectors))
        for start in range(0, len(missing), _CACHE_BATCH_SIZE):
            batch = missing[start : start + _CACHE_BATCH_SIZE]
            new_vectors = {text: self._encode_text(text) for text in batch}
            self._cache.store_vectors(new_vectors)
            vectors |= new_vectors
            if self._progress:
                self._progress("Encoding passages", start + len(batch), len(missing))
        return self._stack_rows([vectors[text] for text in texts])

    def encode_words(self, words: Sequence[str]) -> Vectors:
        """Return the mean input embedding of each word's tokens. This is a table lookup, and runs no network."""
        new_words = [word for word in words if word not in self._word_vectors]
        encodings = self._tokenizer.encode_batch(new_words, add_special_tokens=False, padding=None)
        for word, encoding in zip(new_words, encodings, strict=True):
            self._word_vectors[word] = self._read_token_embeddings(encoding.ids or [0]).mean(axis=0)
        return self._stack_rows([self._word_vectors[word] for word in words])

    def _encode_text(self, text: str) -> NDArray[np.float16]:
        self.encoded_text_count += 1
        tokens = self._read_token_embeddings(self._tokenizer.encode(text).ids)
        embedded = (tokens + self._position_embeddings[: len(tokens)])[np.newaxis]
        hidden = self._session.run(None, {"embedded": embedded})[0][0]
        return np.asarray(hidden.mean(axis=0), dtype=np.float16)

    def _stack_rows(self, rows: list[Any]) -> Vectors:
        return np.array(rows, dtype=np.float32).reshape(len(rows), self._config["hidden_size"])

    def _read_token_embeddings(self, token_ids: Sequence[int]) -> Vectors:
        # The table is 80% of the file, so read only the required rows.
        table = self._weights.get_slice("embeddings.word_embeddings.weight")
        return np.concatenate([table[token_id : token_id + 1] for token_id in token_ids])

    @cached_property
    def _cache(self) -> VectorCache:
        path = (self._model_directory / "model.safetensors").resolve()
        return VectorCache(f"{path.name} {path.stat().st_size} {path.parent}")

    @cached_property
    def _config(self) -> dict[str, Any]:
        return dict(json.loads((self._model_directory / "config.json").read_text(encoding="utf-8")))

    @cached_property
    def _weights(self) -> Any:
        from safetensors import SafetensorError, safe_open

        try:
            return safe_open(self._model_directory / "model.safetensors", "np")
        except SafetensorError as error:
            raise InputError(f"{self._model_directory}: model.safetensors is corrupt: {error}") from error

    @cached_property
    def _position_embeddings(self) -> Vectors:
        get_tensor = self._weights.get_tensor
        first_segment = get_tensor("embeddings.token_type_embeddings.weight")[0]
        return np.asarray(get_tensor("embeddings.position_embeddings.weight") + first_segment)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._model_directory / "tokenizer.json")).compile()

    @cached_property
    def _session(self) -> Any:
        from similarity.encoder.onnx_session import create_session

        # Process pools set this variable, so that their workers do not oversubscribe the CPU.
        setting = os.environ.get("OMP_NUM_THREADS", "")
        thread_count = int(setting) if setting.isdecimal() else 0
        return create_session(self._weights.get_tensor, self._config, thread_count)
