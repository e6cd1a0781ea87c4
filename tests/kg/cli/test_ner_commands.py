import csv
import json
from importlib.util import find_spec
from pathlib import Path

import pytest

import kg
from ner.model_file import append_checksum
from ner.tagger import GREEK_MODEL_PATH

CONLL = "Anna\tB-PER\nvive\tO\nin\tO\nItalia\tB-LOC\nda\tO\nun\tO\nanno\tO\n\n" * 16
TYPES_QUERY = "SELECT DISTINCT ?type WHERE { ?reference nk:mention_type ?type }"


def query_mention_types():
    return {row["type"] for row in kg.query(TYPES_QUERY).rows}


def test_graph_stores_model_copy_and_drops_custom_types(nomokg, example):
    network = GREEK_MODEL_PATH.read_bytes()[:-66].replace(b'"person"', b'"PEOPLE"')
    Path("mine.onnx").write_bytes(append_checksum(network))
    assert nomokg("build", example("2023"))[0] == 0
    default_types = query_mention_types()
    assert "person" in default_types
    assert '"PEOPLE"' in nomokg("annotate", example("2023"), "--model", "mine.onnx")[1]
    assert nomokg("build", "--model", "mine.onnx")[0] == 0
    assert query_mention_types() == default_types - {"person"}
    Path("mine.onnx").unlink()
    assert nomokg("build", example("2024"))[0] == 0
    assert "person" not in query_mention_types()


@pytest.mark.parametrize("command", ["build", "annotate"])
def test_corrupt_model_fails_before_any_output(nomokg, example, command):
    Path("cut.onnx").write_bytes(GREEK_MODEL_PATH.read_bytes()[:1000])
    status, stdout, stderr = nomokg(command, example("2023"), "--model", "cut.onnx")
    assert status == 1
    assert stdout == ""
    assert not Path("graph").exists()
    assert stderr.startswith("error: cut.onnx: damaged")


def test_evaluate_ner_prints_scores_and_writes_errors(nomokg):
    Path("it.conll").write_text(CONLL)
    status, stdout, _ = nomokg("evaluate", "ner", "it.conll", "--language", "it", "--errors", "e.csv")
    assert status == 0
    assert ["macro", "32", *["0.500"] * 6] in [line.split() for line in stdout.splitlines()]
    rows = list(csv.DictReader(Path("e.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["kind"], row["gold"]) for row in rows] == [("missed", "Anna")] * 16
    assert nomokg("evaluate", "ner", "it.conll", "--type", "PER")[0] == 2


@pytest.mark.training
@pytest.mark.skipif(not (find_spec("keras") and find_spec("gensim")), reason="requires gensim and the train extra")
def test_trains_and_evaluates_from_command_line(nomokg):
    Path("it.conll").write_text(CONLL)
    assert nomokg("train", "embeddings", "it.conll", "--language", "it", "-o", "it.vec")[0] == 0
    options = ("--language", "it", "--vectors", "it.vec", "--type", "LOC=landmark", "--epochs", 2)
    status, stdout, stderr = nomokg("train", "ner", "it.conll", *options, "-o", "it.onnx")
    assert status == 0
    assert stdout == ""
    assert "epoch 2/2" in stderr
    stdout = nomokg("evaluate", "ner", "it.conll", "--model", "it.onnx", "--format", "json")[1]
    assert json.loads(stdout)["strict"]["types"]["landmark"]["f1"] == 1
