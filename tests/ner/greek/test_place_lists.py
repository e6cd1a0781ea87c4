import pytest

from ner.greek.place_lists import merge_place_lists
from ner.tags import Span


@pytest.mark.parametrize(
    ("text", "tagged", "expected"),
    [
        (
            "των Δήμων Βέροιας, Αγ. Νικολάου και Νέας Σμύρνης, που",
            {"Δήμων Βέροιας": "gpe", "Νικολάου": "person"},
            ["Δήμων Βέροιας, Αγ. Νικολάου και Νέας Σμύρνης"],
        ),
        (
            "Άρτα: Νομοί Άρτας, Πρέβεζας. Πάργα",
            {"Άρτα": "gpe", "Πάργα": "gpe"},
            ["Άρτα", "Νομοί Άρτας, Πρέβεζας", "Πάργα"],
        ),
        (
            "ΔΗΜΩΝ ΑΡΤΑΣ ΚΑΙ ΣΟΥΛΙΟΥ ΤΗΣ ΗΠΕΙΡΟΥ",
            {"ΣΟΥΛΙΟΥ ΤΗΣ ΗΠΕΙΡΟΥ": "gpe"},
            ["ΔΗΜΩΝ ΑΡΤΑΣ ΚΑΙ ΣΟΥΛΙΟΥ ΤΗΣ ΗΠΕΙΡΟΥ"],
        ),
        (
            "Δήμων Άρτας και Πάργας, Νομού Πρέβεζας",
            {"Νομού Πρέβεζας": "gpe"},
            ["Δήμων Άρτας και Πάργας", "Νομού Πρέβεζας"],
        ),
        ("Σύνδεσμος Δήμων Άρτας και Πάργας", {"Σύνδεσμος Δήμων Άρτας": "organization"}, ["Σύνδεσμος Δήμων Άρτας"]),
        ("ΔΗΜΩΝ ΚΑΙ ΚΟΙΝΟΤΗΤΩΝ, ΝΟΜΩΝ ΚΑΙ ΠΕΡΙΦΕΡΕΙΩΝ", {}, []),
    ],
)
def test_merges_place_list_into_one_span(text, tagged, expected):
    spans = [
        Span(text.index(words), text.index(words) + len(words), entity_type) for words, entity_type in tagged.items()
    ]
    assert [text[start:end] for start, end, _ in merge_place_lists(text, spans)] == expected
