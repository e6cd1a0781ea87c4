import json
from pathlib import Path

import pytest

import kg
from similarity.encoder import sentence_encoder as encoder

UNRELATED_ACT = (
    "Number 9 of 2024\nRoads Act\n1. Tolls are payable on bridges.\n2. The Minister may close a road for 5 years."
)


@pytest.fixture
def directive(example):
    return example("directive.en")


def test_finds_act_that_does_not_cite_the_directive(nomokg, directive, example):
    Path("roads.txt").write_text(UNRELATED_ACT)
    Path("undeclared.md").write_text(
        example("irish").read_text("utf-8").replace("Directive (EU) 2023/9901", "a plan"), "utf-8"
    )
    kg.build(["roads.txt"])
    assert [hit.act for hit in kg.search(directive)] == ["ie/act/2024/9"]
    kg.build(["undeclared.md", directive])
    for _ in ("indexed", "from the cache"):
        hits = json.loads(nomokg("search", "32023L9901", "--format", "json")[1])
        assert [(hit["act"], hit["declared"]) for hit in hits] == [("ie/si/2024/9901", False), ("ie/act/2024/9", False)]
        assert hits[0]["score"] > 3 * hits[1]["score"]


def test_reports_skipped_languages(nomokg, directive, example, monkeypatch):
    monkeypatch.setattr(encoder, "is_extra_installed", lambda: False)
    kg.build([example("irish"), example("luxembourg")])
    status, stdout, stderr = nomokg("search", directive)
    assert status == 0
    assert "ie/si/2024/9901" in stdout
    assert "1 act in French skipped" in stderr
