"""Tests of the encoder, using a small BERT with random weights."""

import json

import numpy as np
import pytest
from scipy.special import erf, softmax

import kg
from similarity.encoder.sentence_encoder import MODEL_ID, MODEL_REVISION, find_local_encoder, is_extra_installed
from similarity.matching import match_provisions
from similarity.scorer import Scorer

WORDS = ["[UNK]", "water", "fountain", "road"]
HIDDEN_SIZE, HEAD_COUNT = 16, 2
EMBEDDING_NAMES = ("word", "position", "token_type")


@pytest.fixture
def weights(tmp_path, monkeypatch):
    if not is_extra_installed():
        pytest.skip("needs the multilingual extra")
    from safetensors.numpy import save_file

    generator, layer = np.random.default_rng(1), "encoder.layer.0"
    shapes = {f"embeddings.{name}_embeddings.weight": (600, HIDDEN_SIZE) for name in EMBEDDING_NAMES}
    for name in ("self.query", "self.key", "self.value", "output.dense"):
        shapes |= {
            f"{layer}.attention.{name}.weight": (HIDDEN_SIZE, HIDDEN_SIZE),
            f"{layer}.attention.{name}.bias": (HIDDEN_SIZE,),
        }
    for name in ("intermediate.dense", "output.dense"):
        shapes |= {f"{layer}.{name}.weight": (HIDDEN_SIZE, HIDDEN_SIZE), f"{layer}.{name}.bias": (HIDDEN_SIZE,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (HIDDEN_SIZE,), f"{name}.LayerNorm.bias": (HIDDEN_SIZE,)}
    arrays = {name: generator.normal(0, 0.5, shape).astype("f") for name, shape in shapes.items()}
    save_file(arrays, tmp_path / "model.safetensors")
    config = {
        "hidden_size": HIDDEN_SIZE,
        "num_attention_heads": HEAD_COUNT,
        "num_hidden_layers": 1,
        "layer_norm_eps": 1e-12,
    }
    vocabulary = {"type": "WordLevel", "vocab": {word: index for index, word in enumerate(WORDS)}, "unk_token": "[UNK]"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}, "model": vocabulary}
    for name, content in (("config", config), ("tokenizer", tokenizer)):
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    monkeypatch.setenv("NOMOKG_ENCODER", str(tmp_path))
    monkeypatch.setenv("NOMOKG_CACHE", str(tmp_path / "cache"))
    return arrays


def run_reference_bert(arrays, token_ids):
    def apply_dense_layer(name, values):
        return values @ arrays[f"encoder.layer.0.{name}.weight"].T + arrays[f"encoder.layer.0.{name}.bias"]

    def apply_layer_norm(name, values):
        values = (values - values.mean(-1, keepdims=True)) / values.std(-1, keepdims=True)
        return values * arrays[f"{name}.LayerNorm.weight"] + arrays[f"{name}.LayerNorm.bias"]

    word, position, segment = (arrays[f"embeddings.{name}_embeddings.weight"] for name in EMBEDDING_NAMES)
    hidden = apply_layer_norm("embeddings", word[token_ids] + position[: len(token_ids)] + segment[0])
    query, key, value = (
        np.array(np.split(apply_dense_layer(f"attention.self.{name}", hidden), HEAD_COUNT, 1))
        for name in ("query", "key", "value")
    )
    attention = np.hstack(softmax(query @ key.mT / np.sqrt(HIDDEN_SIZE / HEAD_COUNT), axis=-1) @ value)
    hidden = hidden + apply_dense_layer("attention.output.dense", attention)
    hidden = apply_layer_norm("encoder.layer.0.attention.output", hidden)
    intermediate = apply_dense_layer("intermediate.dense", hidden)
    hidden = hidden + apply_dense_layer("output.dense", intermediate * (1 + erf(intermediate / np.sqrt(2))) / 2)
    return apply_layer_norm("encoder.layer.0.output", hidden).mean(axis=0)


@pytest.mark.training
def test_quantized_network_matches_reference_bert(weights):
    (vector,) = find_local_encoder().encode_texts(["fountain water road"])
    assert vector == pytest.approx(run_reference_bert(weights, [2, 1, 3]), abs=0.05)


@pytest.mark.training
def test_encodes_each_text_once(weights):
    first, second = find_local_encoder(), find_local_encoder()
    vectors = first.encode_texts(["water", "road", "water"])
    assert second.encode_texts(["road", "fountain"])[0].tolist() == vectors[1].tolist()
    assert first.encoded_text_count == 2
    assert second.encoded_text_count == 1


@pytest.mark.training
def test_encodes_despite_corrupt_cache(weights, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "vectors-1.sqlite").write_text("not a database" * 99)
    assert find_local_encoder().encode_texts(["water"]).shape == (1, HIDDEN_SIZE)


@pytest.mark.training
def test_reports_missing_model_file(weights, tmp_path):
    (tmp_path / "config.json").unlink()
    with pytest.raises(kg.InputError, match=r"NOMOKG_ENCODER .* lacks config.json"):
        find_local_encoder()


@pytest.mark.training
@pytest.mark.parametrize(("revision", "is_found"), [(MODEL_REVISION, True), ("0" * 40, False)])
def test_uses_only_the_pinned_revision_from_the_cache(weights, tmp_path, monkeypatch, revision, is_found):
    repository = tmp_path / "hub" / f"models--{MODEL_ID.replace('/', '--')}"
    (snapshot := repository / "snapshots" / revision).mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).copy_into(snapshot)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.delenv("NOMOKG_ENCODER")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    assert (find_local_encoder() is not None) == is_found


class KeywordEncoder:
    """A fake encoder with a dimension for each keyword of the example acts, in English and French."""

    KEYWORDS = "mean/entend laborator report/rapport inspect danger warning/avert sample/échantillon consecutive/consécut regist online/ligne wheel accredit/agréé five/cinq hour/heure free/gratuit"

    def encode_texts(self, texts):
        keywords = [keyword.split("/") for keyword in self.KEYWORDS.split()]
        rows = [[any(stem in text.lower() for stem in stems) for stems in keywords] for text in texts]
        return np.array(rows, np.float32).reshape(len(texts), len(keywords))

    encode_words = encode_texts


def test_cross_language_matches_equal_same_language_matches(example):
    english, french, act = (kg.read(example(name))[0] for name in ("directive.en", "directive.fr", "luxembourg"))
    scorer = Scorer(load_encoder=KeywordEncoder)
    actual, expected = (
        {(match.directive.label, match.national.label) for match in match_provisions(directive, act, "article", scorer)}
        for directive in (english, french)
    )
    assert expected
    assert actual == expected


def test_build_matches_two_languages_when_encoder_becomes_available(example, tmp_path, monkeypatch):
    graph, files = tmp_path / "graph", [example("directive.en"), example("luxembourg")]
    assert kg.build(files, graph=graph, jobs=1).matches == 0
    with monkeypatch.context() as patch:
        for module in ("similarity.encoder.sentence_encoder", "kg.pipeline.builder"):
            patch.setattr(f"{module}.find_local_encoder", KeywordEncoder)
        match_count = kg.build(files, graph=graph, jobs=1).matches
    assert match_count > 0
    # The matches persist after the encoder is removed.
    assert kg.build(files, graph=graph, jobs=1).matches == match_count
