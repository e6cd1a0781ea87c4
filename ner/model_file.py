"""The model file format: an ONNX network, JSON metadata in its properties, and a trailing SHA-256 checksum."""

import json
import logging
from hashlib import sha256
from typing import TYPE_CHECKING

import msgspec

from legislation.errors import InputError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 500 * 2**20
# The metadata key and the names of the ONNX inputs are part of the file format: do not change the values.
METADATA_KEY = "nomokg"
FEATURES_INPUT, TOKENS_INPUT, LENGTHS_INPUT = "features", "tokens", "lengths"
# The Protocol Buffers header of a 64-byte `doc_string`, so that a file with a checksum is still valid ONNX.
_CHECKSUM_FIELD = b"\x32\x40"
_CHECKSUM_LENGTH = len(_CHECKSUM_FIELD) + 64


class ModelMetadata(msgspec.Struct, frozen=True):
    """The data that tagging needs in addition to the network. Each `name` is a stored key: do not change it."""

    language: str = msgspec.field(name="language")
    architecture: str = msgspec.field(name="architecture")
    types: list[str] = msgspec.field(name="types")
    # The entity type of each label in the training files.
    label_types: dict[str, str] = msgspec.field(name="type_names")
    # False if the training text had no commas, brackets or quotation marks.
    punctuated: bool = msgspec.field(name="punctuated")
    vocabularies: dict[str, list[str]] = msgspec.field(name="vocabularies")
    # The CRF transition scores. If None, each token gets its highest-scoring tag.
    transitions: list[list[float]] | None = msgspec.field(name="transitions")

    def to_json(self) -> str:
        fields = {"format": FORMAT_VERSION, **msgspec.to_builtins(self)}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def append_checksum(onnx_bytes: bytes) -> bytes:
    return onnx_bytes + _CHECKSUM_FIELD + sha256(onnx_bytes).hexdigest().encode()


def load_model(data: bytes, source_name: object) -> tuple[InferenceSession, ModelMetadata]:
    """Verify and load the content of a model file. `source_name` identifies the file in error messages."""
    import onnxruntime

    logger.debug("Loading NER model %s (%d bytes)", source_name, len(data))
    invalid_model = InputError(f"{source_name}: damaged, or not a model from `nomokg train ner`")
    if append_checksum(data[:-_CHECKSUM_LENGTH]) != data:
        raise invalid_model
    options = onnxruntime.SessionOptions()
    # Builds run in parallel processes, which scale better than threads.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(data, options, ["CPUExecutionProvider"])
        fields = json.loads(session.get_modelmeta().custom_metadata_map[METADATA_KEY])
        if fields["format"] <= FORMAT_VERSION:
            return session, msgspec.convert(fields, ModelMetadata)
    # ONNX Runtime's exceptions have no common base class.
    except Exception as error:
        raise invalid_model from error
    raise InputError(f"{source_name}: model format {fields['format']} needs a newer nomokg; upgrade to use it")
