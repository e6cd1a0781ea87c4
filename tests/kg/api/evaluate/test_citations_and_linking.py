import csv
import json

import pytest

import kg


def write_json_lines(path, *lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def test_scores_citations_and_writes_errors(nomokg, tmp_path):
    labels = write_json_lines(
        tmp_path / "labels.jsonl",
        {"language": "el", "text": "=άρθρο 5 του ν. 10/1990 και ν. 11/1990", "acts": ["gr/law/1990/10", "gr/law/1990/12"], "articles": [["gr/law/1990/10", "5"]]},
        {"jurisdiction": "IT", "text": "articolo 2 del codice civile", "refs": [{"href": "urn:nir:stato:regio.decreto:1942-03-16;262~art2"}]},
        {"text": "regulation 2017/2403 of the Council repealing regulation 1006/2008", "triples": [" regulation 2017/2403,  repealing,  regulation 1006/2008"]},
    )  # fmt: skip
    scores = kg.evaluate_citations(labels).scores
    assert scores["acts"] == (1, 1, 1)
    assert scores["articles"] == (1, 0, 0)
    assert scores["publishers' links, IT"] == (1, None, 0)
    assert scores["repeals"] == (1, 0, 0)
    nomokg("evaluate", "citations", labels, "--errors", tmp_path / "errors.csv")
    rows = list(csv.reader((tmp_path / "errors.csv").read_text("utf-8-sig").splitlines()))[1:]
    assert [(row[1], row[3]) for row in rows] == [("wrong", "gr/law/1990/11"), ("missed", "gr/law/1990/12")]  # fmt: skip
    assert rows[0][4].startswith("'=")


def test_cross_validates_threshold_by_issue(tmp_path):
    targets = tmp_path / "targets.csv"
    targets.write_text("iri,label,type\nurn:x:a,ABCDEFGHIJ,person\n")
    rows = [("A", "ABCDEFGHIJ", ["urn:x:a"]), ("B", "ABCDEFGXXX", ["urn:x:a"]), ("B", "ABCDEFXXXX", [])]  # fmt: skip
    lines = ({"issue": issue, "text": text, "start": 0, "end": 10, "targets": gold} for issue, text, gold in rows)
    labels = write_json_lines(tmp_path / "persons.jsonl", *lines)
    result = kg.evaluate_linking(labels, targets=targets, matchers="levenshtein")
    # The best threshold on issue A alone is 1, so the approximate match in issue B is not linked.
    assert result.scores == {"person, levenshtein": (1, 0, 1)}
    assert result.thresholds == {"person, levenshtein": 0.7}


def test_unlabelled_line_error_reports_location(tmp_path, example_targets):
    labels = write_json_lines(tmp_path / "labels.jsonl", {"text": "a", "acts": []}, {"text": "b"})
    with pytest.raises(kg.InputError, match=r"labels\.jsonl, line 2"):
        kg.evaluate_citations(labels)
    with pytest.raises(kg.InputError, match=r"labels\.jsonl, line 1"):
        kg.evaluate_linking(labels, targets=example_targets)
