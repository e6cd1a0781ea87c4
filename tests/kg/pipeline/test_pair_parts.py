import kg

MALTESE_ACT = """---
language: mt
country: MT
---
# Regolamenti dwar l-Ilma

1. Dawn ir-regolamenti jittrasponu d-Direttiva (UE) 2023/9901.

2. L-ilma għandu jiġi ttestjat kull xahar.
"""


def test_skips_pair_that_encoder_cannot_compare(tmp_path, example):
    path = tmp_path / "act.mt.md"
    path.write_text(MALTESE_ACT, encoding="utf-8")
    summary = kg.build([example("directive.en"), path], graph=tmp_path / "graph")
    assert summary.matches == 0
    assert any("the encoder does not support Maltese" in note for note in summary.notes)
