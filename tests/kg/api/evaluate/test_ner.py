import pytest

from kg.api.evaluate.ner import evaluate_ner
from legislation.errors import UsageError

ENGLISH = (
    "-DOCSTART-\tA treaty\n\nThe\tO\nKingdom\tO\nof\tO\nSpain\tB-LOC\nand\tO\nMalta\tB-LOC\n\n"
    "It\tO\nis\tO\nin\tO\nCork\tB-LOC\nby\tO\nDirective\tO\n95/46/EC\tO\n"
)


def test_scores_annotate_output_and_lists_errors(tmp_path):
    (tmp_path / "a.conll").write_text(ENGLISH)
    result = evaluate_ner(tmp_path / "a.conll")
    scores = result.to_json()
    assert scores["overlap"]["types"] == {"gpe": {"gold": 3, "precision": 1, "recall": 2 / 3, "f1": 0.8}}
    assert scores["strict"]["micro"]["f1"] == pytest.approx(0.4)
    assert [error[:7] for error in result.errors] == [
        ("boundary", "A treaty", 1, "gpe", "Spain", "gpe", "Kingdom of Spain"),
        ("missed", "A treaty", 2, "gpe", "Cork", "", ""),
    ]
    with pytest.raises(UsageError, match="no model is bundled for the language en"):
        evaluate_ner(tmp_path / "a.conll", model_only=True)


def test_bundled_model_meets_validation_accuracy(data):
    result = evaluate_ner(data / "ner" / "el-gazette" / "validation.conll.gz")
    assert result.overlap.macro.f1 > 0.80
    assert result.strict.micro.f1 > 0.69
