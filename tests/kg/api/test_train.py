import random
import sys
from importlib.util import find_spec

import pytest

import kg
from kg.api.evaluate.ner import evaluate_ner
from kg.api.train import train_embeddings, train_ner
from ner.training.vectors import read_vectors


def requires_training_libraries(test):
    is_installed = find_spec("keras") and find_spec("gensim")
    return pytest.mark.training(
        pytest.mark.skipif(not is_installed, reason="requires gensim and the train extra")(test)
    )


NAMES = ["Anna", "Marco", "Lucia", "Paolo", "Elena"]
FRUITS = ["mela", "pera", "fico", "uva"]


def generate_sentences(count, seed):
    choose = random.Random(seed).choice
    for _ in range(count):
        person = [(choose(NAMES), "B-PER"), (choose(["Rossi", "Bianchi", "Neri"]), "I-PER")]
        words = choose(["ha comprato per la casa", "non vuole , con il pane ,", "vende"]).split()
        yield [*person, *((word, "O") for word in words), (choose(FRUITS), "B-FRUIT"), (".", "O")]


def write_conll(path, count=120, seed=0):
    blocks = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in generate_sentences(count, seed))
    path.write_text("\n".join(blocks))
    return path


@pytest.fixture
def labelled_path(tmp_path):
    return write_conll(tmp_path / "train.conll")


@requires_training_libraries
def test_model_with_custom_tags_is_deterministic_and_annotates(labelled_path, tmp_path):
    first, repeated, other = (tmp_path / name for name in ("1.onnx", "again.onnx", "2.onnx"))
    for model, seed in ((first, 1), (repeated, 1), (other, 2)):
        train_ner(labelled_path, model, units=16, epochs=3, seed=seed)
    assert first.read_bytes() == repeated.read_bytes() != other.read_bytes()
    text = "Lucia Neri ha comprato per la casa pera."
    (line,) = kg.annotate_lines([{"text": text}], models=first)
    entities = [(text[mention["start"] : mention["end"]], mention["type"]) for mention in line["mentions"]]
    assert entities == [("Lucia Neri", "person"), ("pera", "FRUIT")]


@requires_training_libraries
@pytest.mark.parametrize(
    ("architecture", "shapes"), [("bilstm-lr", "seven"), ("bilstm-bilstm-lr", "fine"), ("bilstm-crf", "fine")]
)
def test_paper_architectures_converge(labelled_path, tmp_path, architecture, shapes):
    model = tmp_path / "model.onnx"
    train_ner(
        labelled_path, model, architecture=architecture, shapes=shapes, units=32, batch_size=2, dropout=0, epochs=12
    )
    assert evaluate_ner(write_conll(tmp_path / "test.conll", 30, 1), model=model).strict.micro.f1 > 0.9


@requires_training_libraries
def test_grid_search_stops_early_and_selects_lowest_held_out_loss(labelled_path, tmp_path, monkeypatch):
    losses = iter([5, 4, 6, 7, 3, 8, 9])
    monkeypatch.setattr("ner.training.options.HYPERPARAMETER_GRID", ((4, 8), (32,), (0.5,)))
    monkeypatch.setattr("ner.training.steps.CompiledSteps.compute_mean_loss", lambda self, batches: next(losses))
    lines = []
    train_ner(labelled_path, tmp_path / "m.onnx", architecture="bilstm-lr", grid_search=True, report=lines.append)
    assert next(losses, None) is None
    assert lines[-1] == "lowest held-out loss: 3.0000, with 8 units, batches of 32, dropout 0.5"


@requires_training_libraries
def test_trains_with_gap_detection_and_distillation(labelled_path, tmp_path, monkeypatch):
    from ner.training import trainer

    monkeypatch.setattr(trainer, "TEACHERS", trainer.TEACHERS[:2])
    (tmp_path / "plain.txt").write_text(
        " ".join(word for sentence in generate_sentences(200, 2) for word, _ in sentence)
    )
    count = train_embeddings(tmp_path / "plain.txt", tmp_path / "it.vec.gz", dimensions=10)
    vectors = read_vectors(tmp_path / "it.vec.gz", "it")
    assert "MELA" in vectors.words
    assert vectors.table.shape == (count, 10)
    lines = []
    scores = train_ner(
        labelled_path,
        tmp_path / "model.onnx",
        vectors=tmp_path / "it.vec.gz",
        related=write_conll(tmp_path / "related.conll", 20, 3),
        unlabelled=tmp_path / "plain.txt",
        partly_labelled=True,
        units=16,
        epochs=3,
        report=lines.append,
    )
    assert scores.strict.micro.f1 > 0.9
    stages = [line.split(":")[0] for line in lines if "held-out F1" in line]
    assert stages == ["gap detector", "teacher 1", "teacher 2", "student"]


@requires_training_libraries
def test_learn_held_out_trains_on_held_out_text(labelled_path, tmp_path):
    held_out = tmp_path / "held-out.conll"
    held_out.write_text("vende O\nla O\ncasa B-FRUIT\n. O\n\n" * 300)
    options = {"held_out": held_out, "units": 32, "epochs": 6, "learn_held_out": True}
    assert train_ner(labelled_path, tmp_path / "model.onnx", **options).strict.micro.f1 == 1


@requires_training_libraries
def test_rejects_vectors_of_other_language_and_preserves_output(labelled_path, tmp_path):
    (tmp_path / "el.vec").write_text("νόμος 1 2\nάρθρο 3 4\n", encoding="utf-8")
    (tmp_path / "model.onnx").write_text("old")
    with pytest.raises(kg.InputError, match="only 0% of the tokens have a vector"):
        train_ner(labelled_path, tmp_path / "model.onnx", vectors=tmp_path / "el.vec")
    assert (tmp_path / "model.onnx").read_text() == "old"


@pytest.mark.parametrize("train", [train_ner, train_embeddings])
def test_missing_gensim_error_has_install_command(labelled_path, tmp_path, monkeypatch, train):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(kg.InputError, match=r"needs gensim.*environment\.yml"):
        train(labelled_path, tmp_path / "out")


def test_missing_extra_error_has_install_command(labelled_path, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "keras", None)
    with pytest.raises(kg.InputError, match=r'needs keras.*pip install "\.\[train\]"'):
        train_ner(labelled_path, tmp_path / "out", vectors=tmp_path / "words.vec")


@requires_training_libraries
def test_trains_from_vector_file_without_gensim(labelled_path, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    for module in ("ner.training.trainer", "ner.training.embeddings"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.delattr("ner.training.trainer", raising=False)
    (tmp_path / "it.vec").write_text("la 1 2\ncasa 3 4\nper 5 6\n. 7 8\n")
    train_ner(labelled_path, tmp_path / "model.onnx", vectors=tmp_path / "it.vec", units=4, epochs=1)
    assert (tmp_path / "model.onnx").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "train.conll"}, "is an input"),
        ({"output": "nowhere/model.onnx"}, "cannot be written"),
        ({"output": "."}, "is a (folder|directory)"),
        ({"architecture": "bert"}, "must be one of cnn-crf"),
        ({"epochs": 0}, "epochs must be 1 or more"),
        ({"dropout": 1}, "dropout must be"),
        ({"grid_search": True}, "grid search requires a bilstm"),
        ({"learn_held_out": True, "architecture": "bilstm-lr"}, "for early stopping"),
        ({"language": "Italian"}, "not a language code"),
        ({"types": {"PER": "O", "FRUIT": "O"}}, "no entity is labelled"),
        ({"files": "short.conll"}, "too little labelled text"),
        ({"files": "turkish.conll"}, "cannot detect the language"),
    ],
)
def test_rejects_invalid_options_before_training(labelled_path, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    write_conll(tmp_path / "short.conll", 3)
    (tmp_path / "turkish.conll").write_text(
        "Bu O\nkanun O\nyalnızca O\nuygulanır O\nAnkara B-LOC\n\n" * 9, encoding="utf-8"
    )
    with pytest.raises(kg.InputError, match=message):
        train_ner(**{"files": labelled_path, "output": "model.onnx"} | options)
    assert not (tmp_path / "model.onnx").exists()
