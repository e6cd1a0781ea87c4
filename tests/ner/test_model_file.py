import pytest

from legislation.errors import InputError
from ner.model_file import ModelMetadata, append_checksum
from ner.tagger import GREEK_MODEL_PATH, Tagger


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: b"not a model",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
        lambda data: append_checksum(b"not a model"),
    ],
)
def test_rejects_corrupt_model(corrupt):
    with pytest.raises(InputError, match=r"my\.onnx: damaged, or not a model"):
        Tagger(corrupt(GREEK_MODEL_PATH.read_bytes()), "my.onnx")


def test_rejects_newer_format_version():
    newer = GREEK_MODEL_PATH.read_bytes()[:-66].replace(b'{"format":1', b'{"format":9')
    with pytest.raises(InputError, match="upgrade"):
        Tagger(append_checksum(newer), "my.onnx")


def test_metadata_keeps_its_stored_keys():
    metadata = ModelMetadata("el", "cnn-crf", ["gpe"], {"LOC": "gpe"}, True, {"word": ["Α"]}, [[1e-05]])
    assert metadata.to_json() == (
        '{"format":1,"language":"el","architecture":"cnn-crf","types":["gpe"],"type_names":{"LOC":"gpe"},'
        '"punctuated":true,"vocabularies":{"word":["Α"]},"transitions":[[1e-05]]}'
    )
