import kg
from kg.api.review import resolve_act_pair
from kg.storage.snapshot import open_snapshot

GREEK_DIRECTIVE = """ΟΔΗΓΙΑ (ΕΕ) 2023/9901 ΤΟΥ ΕΥΡΩΠΑΪΚΟΥ ΚΟΙΝΟΒΟΥΛΙΟΥ ΚΑΙ ΤΟΥ ΣΥΜΒΟΥΛΙΟΥ
Άρθρο 1
Το νερό των κρηνών ελέγχεται.
Άρθρο 2
Τα κράτη μέλη τηρούν μητρώο."""


def test_selects_the_directive_language_that_the_build_compares(example, tmp_path):
    (greek_path := tmp_path / "directive.el.txt").write_text(GREEK_DIRECTIVE, "utf-8")
    graph = tmp_path / "graph"
    kg.build([greek_path, example("directive.en"), example("luxembourg"), example("2024")], graph=graph)
    with open_snapshot(graph) as snapshot:
        french_pair = resolve_act_pair(snapshot, "32023L9901", "lu/loi/2024-06-23")
        greek_pair = resolve_act_pair(snapshot, "32023L9901", "gr/law/2024/9901")
    assert french_pair.act.act.language == "fr"
    assert french_pair.directive.act.language == "en"
    assert greek_pair.directive.act.language == "el"
