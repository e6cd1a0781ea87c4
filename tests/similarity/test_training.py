"""Tests of training and evaluation, on synthetic pairs whose acts are random paraphrases of their directives."""

import json
import random
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from lxml import html

import kg
from similarity.training import ModelTrainer

ARTICLE_COUNT = 9


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    root, generator = tmp_path_factory.mktemp("gold"), random.Random(1)
    words = [
        "".join(generator.choice("bdfgklmnprtvz") + generator.choice("aiou") for _ in range(3)) for _ in range(200)
    ]
    for number in range(1, 6):
        duties = [generator.sample(words, 12) for _ in range(ARTICLE_COUNT)]
        paraphrases = [[*duty[:9], *generator.sample(words, 3)] for duty in (generator.sample(words, 9), *duties[:-1])]
        files = {
            "directive.txt": f"DIRECTIVE (EU) 2023/99{number}0 OF THE EUROPEAN PARLIAMENT AND OF THE COUNCIL\nHAVE ADOPTED THIS DIRECTIVE:\n"
            + "".join(f"Article {n}\nThe owner shall {' '.join(duty)}.\n" for n, duty in enumerate(duties, 1)),
            "act.txt": f"Number {number} of 2024\nInvented Act\n"
            + "".join(f"{n}. The owner shall {' '.join(duty)}.\n" for n, duty in enumerate(paraphrases, 1)),
            "gold.tsv": "directive_provision\tnational_provision\n" + "".join(f"{n}\t{n + 1}\n" for n in range(1, ARTICLE_COUNT)),
        }  # fmt: skip
        (root / f"pair{number}").mkdir()
        for name, text in files.items():
            (root / f"pair{number}" / name).write_text(text)
    return root


@pytest.fixture
def pair(gold, tmp_path):
    return Path(shutil.copytree(gold / "pair1", tmp_path / "pair"))


def find_best_matches(pair, **options):
    labels = {}
    for row in kg.transpose(pair / "directive.txt", pair / "act.txt", **options):
        labels.setdefault(row.directive_provision, row.national_provision)
    return [labels[str(n)] for n in range(1, ARTICLE_COUNT)]


EXPECTED_LABELS = [str(n + 1) for n in range(1, ARTICLE_COUNT)]


def test_cross_validation_excludes_scored_act_from_training(gold, monkeypatch):
    training_sets, train = [], ModelTrainer.train_aligner

    def record_training_pairs(self, pairs, variants):
        training_sets.append({pair.name for pair in pairs})
        return train(self, pairs, variants)

    monkeypatch.setattr(ModelTrainer, "train_aligner", record_training_pairs)
    (score,) = kg.evaluate_transposition(gold).scores
    all_names = {f"pair{n}" for n in range(1, 6)}
    assert [all_names - names for names in training_sets] == [{name} for name in sorted(all_names)]
    assert score.setting == "cross-validated"
    assert score.pairs == 5
    assert score.f > 0.9


def test_evaluation_writes_protocols_charts_and_errors(nomokg, gold):
    methods = ("--method", "tfidf", "--method", "voting")
    files = ("--charts", "c.html", "--map", "pair2", "--errors", "e.csv")
    result = json.loads(nomokg("evaluate", "transposition", gold, *methods, *files, "--format", "json")[1])
    assert [score["method"] for score in result["scores"]] == ["tfidf", "voting-tfidf"]
    assert all(score["oracle_f"] >= score["f"] for score in result["scores"])
    assert [(score["protocol"], score["examples"]) for score in result["balanced"]] == [("80/20", 80), ("10-fold", 80)]
    assert {"voting-tfidf", "A1", "P9"} <= set(html.parse("c.html").xpath("//text/text()"))
    assert Path("e.csv").read_text("utf-8-sig").startswith("method,pair,kind,")


def test_trained_aligner_is_deterministic_and_used(nomokg, gold):
    for name in ("a.npz", "b.npz"):
        assert nomokg("train", "transposition", gold, "-o", name)[0] == 0
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes()
    assert find_best_matches(gold / "pair1", model="a.npz") == EXPECTED_LABELS
    files = gold / "pair1" / "directive.txt", gold / "pair1" / "act.txt"
    assert kg.transpose(*files, model="a.npz").rows != kg.transpose(*files).rows
    with pytest.raises(kg.UsageError, match="is for aligned, not tfidf"):
        kg.transpose(*files, model="a.npz", method="tfidf")


@pytest.mark.parametrize("method", ["svm-tfidf", "logistic-lsa+lda"])
def test_evaluates_trained_classifier(nomokg, gold, method):
    assert nomokg("train", "transposition", gold, "--method", method, "-o", "m.npz")[0] == 0
    (score,) = kg.evaluate_transposition(gold, methods=[method], models="m.npz").scores
    assert score.setting == "as given"
    assert score.recall > 0.6


@pytest.mark.training
@pytest.mark.skipif(not find_spec("gensim"), reason="needs gensim")
@pytest.mark.parametrize("method", ["word2vec-cbow", "fasttext-skipgram", "paragraph-vectors"])
def test_trains_embeddings_on_user_corpus(nomokg, gold, method):
    corpus = sorted(gold.glob("*/*.txt"))
    options = ("--method", method, "--dimensions", 24, "--epochs", 150)
    assert nomokg("train", "embeddings", *corpus, *options, "-o", "m.npz")[0] == 0
    first, second = (find_best_matches(gold / "pair1", method=method, model="m.npz", threshold=0.01) for _ in "12")
    assert first == second
    assert sum(map(str.__eq__, first, EXPECTED_LABELS, strict=True)) >= 6
    evaluation = kg.evaluate_transposition(gold / "pair1", methods=[method], models="m.npz", words=["owners"])
    assert len(evaluation.nearest[0].nearest) == 4


@pytest.mark.parametrize(
    "content",
    [
        "Directive provision;National provision\r\n1,0;2\r\n;\r\n2;3\r\n9;\r\n".encode("utf-8-sig"),
        "Gold\n\ndirective_provision\tnational_provision\n'1\t2.00\nArticle 2\tsection 3\n".encode("utf-16"),
    ],
)
def test_parses_gold_in_any_encoding_and_label_format(nomokg, pair, content):
    (pair / "gold.tsv").write_text("directive_provision\tnational_provision\n1\t2\n2\t3\n")
    Path("other.csv").write_bytes(content)
    status, stdout, stderr = nomokg("evaluate", "transposition", pair, "--kappa", "other.csv")
    assert status == 0
    assert stdout == "Cohen's kappa: 1.000\n"
    assert stderr == ""


def test_reports_unknown_labels_as_false_negatives(nomokg, pair):
    (pair / "gold.tsv").write_text("directive_provision\tnational_provision\n1\t2\n77\t3\n")
    _, stdout, stderr = nomokg("evaluate", "transposition", pair, "--format", "json")
    assert "line 3 (the directive has no 77)" in stderr
    assert json.loads(stdout)["scores"][0]["recall"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["evaluate", "transposition", "absent"], 1, "no such file"),
        (["evaluate", "transposition", "pair", "--set", "x"], 2, "no set is named"),
        (["evaluate", "transposition", "pair", "--method", "fasttext"], 1, "needs a model"),
        (["train", "transposition", "pair", "-o", "m.npz"], 1, "at least 20 gold matches"),
        (["train", "transposition", "pair", "-o", "pair/gold.tsv"], 2, "is an input"),
        (["train", "transposition", "pair", "-o", "m.npz", "--method", "lsa"], 2, "does not learn"),
        (["train", "embeddings", "pair/act.txt", "-o", "m.npz", "--method", "lsa"], 2, "not an embedding method"),
    ],
)
def test_rejects_invalid_input(nomokg, pair, arguments, status, message):
    actual_status, _, stderr = nomokg(*arguments)
    assert actual_status == status
    assert message in stderr


def test_training_embeddings_without_gensim_explains_installation(nomokg, pair, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    status, _, stderr = nomokg("train", "embeddings", "pair/act.txt", "-o", "m.npz", "--method", "word2vec")
    assert status == 1
    assert "needs gensim" in stderr
