import pytest

from ner.boundaries import adjust_span_boundaries
from ner.model_file import ModelMetadata
from ner.tags import Span


def adjust_marked_span(marked, entity_type, *, punctuated=False):
    """Adjust the predicted span, which square brackets delimit in `marked`, and return the resulting texts."""
    text = marked.replace("[", "").replace("]", "")
    span = Span(marked.index("["), marked.index("]") - 1, entity_type)
    metadata = ModelMetadata("el", "cnn-crf", [entity_type], {}, punctuated, {}, None)
    return [text[start:end] for start, end, _ in adjust_span_boundaries(text, span, metadata)]


@pytest.mark.parametrize(
    "names",
    [
        ["ΝΙΚΟΛΑΟΣ ΛΕΥΚΑΔΙΤΗΣ", "ΜΑΡΙΑ ΑΜΠΕΛΙΩΤΗ"],
        ["ΓΕΩΡΓΙΟΣ Α. ΛΕΥΚΑΔΙΤΗΣ", "ΠΕΤΡΟΣ ΑΜΠΕΛΙΩΤΗΣ", "Κ. ΚΑΜΠΙΤΗΣ"],
        ["Θ. ΛΕΥΚΑΔΙΤΗ", "Μ.Γ. ΚΑΜΠΙΤΗΣ", "ΑΠ. ΑΜΠΕΛΙΩΤΗΣ"],
        ["ΑΝΝΑ ΜΑΡΙΑ ΛΕΥΚΑΔΙΤΗ", "ΝΙΚΟΣ ΚΑΜΠΙΤΗΣ"],
        ["ΦΑΝΗ ΛΕΥΚΑΔΙΤΗ − ΚΑΜΠΙΤΗ", "ΣΠΥΡΙΔΩΝ - ΠΕΤΡΟΣ ΑΜΠΕΛΙΩΤΗΣ"],
        ["ΙΩΑΝΝΗΣ ΓΕΩΡΓΙΟΥ", "ΠΕΤΡΟΣ ΝΙΚΟΛΑΟΥ"],
        ["Λευκαδίτη Ζωή", "Καμπίτης Πέτρος"],
        ["ΦΙΛΟΚΤΗΤΗΣ ΚΑΜΠΙΤΗΣ", "ΕΡΙΦΥΛΗ ΛΕΥΚΑΔΙΤΗ"],
        ["ΜΑΡΙΑ ΛΕΥΚΑΔΙΤΗ", "ΚΩΝ/ΝΟΣ ΚΑΜΠΙΤΗΣ", "ΠΑΝ/ΤΗΣ ΑΜΠΕΛΙΩΤΗΣ"],
        ["Λευκαδίτης Κων/νος του Ιωάννη"],
        ["ΚΑΡΟΛΟΣ ΓΡ. ΚΑΜΠΙΤΗΣ"],
        ["Κ. Γ. Α. ΚΑΜΠΙΤΗΣ"],
        ["Μαρία Ελένη Λευκαδίτη Καμπίτη"],
        ["Νικόλαο Καμπίτη του Ιωάννη και της Μαρίας"],
    ],
)
def test_splits_adjacent_person_names(names):
    assert adjust_marked_span(f"[{' '.join(names)}]", "person") == names


@pytest.mark.parametrize(
    ("entity_type", "marked", "expected"),
    [
        ("person", "[Νίκο Καμπίτη και Ζωή Λευκαδίτη]", ["Νίκο Καμπίτη", "Ζωή Λευκαδίτη"]),
        ("person", "[Νίκο Καμπίτη\nΖωή Λευκαδίτη]", ["Νίκο Καμπίτη", "Ζωή Λευκαδίτη"]),
        ("gpe", "σε [Βέροια, Νάουσα και] αλλού", ["Βέροια", "Νάουσα"]),
        ("gpe", "της [περιοχής] αυτής", []),
        ("person", "WKH DFWV RI " * 6 + "[DQG WKXV]", []),
        ("person", "signed for the bank, " * 4 + "by [Mary Byrne]", ["Mary Byrne"]),
        ("person", "για την Τράπεζα υπογράφει " * 3 + "η [MARY BYRNE]", ["MARY BYRNE"]),
        ("organization", "[ΙΚΑ, ΟΓΑ, Ο.Α.Ε.Ε]. Το", ["ΙΚΑ", "ΟΓΑ", "Ο.Α.Ε.Ε."]),
        (
            "organization",
            "[Υπουργείο Παιδείας, Έρευνας και Θρησκευμάτων]",
            ["Υπουργείο Παιδείας, Έρευνας και Θρησκευμάτων"],
        ),
        ("organization", "[ΠΑΙΔΕΙΑΣ, ΕΡΕΥΝΑΣ ΚΑΙ ΘΡΗΣΚΕΥΜΑΤΩΝ]", ["ΠΑΙΔΕΙΑΣ, ΕΡΕΥΝΑΣ ΚΑΙ ΘΡΗΣΚΕΥΜΑΤΩΝ"]),
        ("organization", "[Υπουργείο Υγείας, Υπουργείο Εργασίας]", ["Υπουργείο Υγείας", "Υπουργείο Εργασίας"]),
        ("organization", "[Ταμείο Νομικών (Τ.Ν].) και", ["Ταμείο Νομικών", "Τ.Ν."]),
        ("organization", "το [Δασαρχείο Πάρνηθας]. Η", ["Δασαρχείο Πάρνηθας"]),
        ("landmark", "[θέση «Κρύα Βρύση]» του", ["θέση «Κρύα Βρύση»"]),
        ("landmark", "[θέση Αγ].", ["θέση Αγ."]),
        ("landmark", "«[Βρύση» Πηλίου]", ["«Βρύση» Πηλίου"]),
        ("document", "[12/2001 (ΦΕΚ 5 Β΄) απόφαση]", ["12/2001 (ΦΕΚ 5 Β΄) απόφαση"]),
        ("document", "[απόφαση 12/2001 (ΦΕΚ] 5)", ["απόφαση 12/2001"]),
        ("document", "[- . :]", []),
    ],
)
def test_unpunctuated_model_adjusts_spans_at_punctuation(entity_type, marked, expected):
    assert adjust_marked_span(marked, entity_type) == expected


def test_punctuated_model_splits_only_at_line_breaks():
    assert adjust_marked_span("[Ζωή Καμπίτη, Jr.\n 5%]", "person", punctuated=True) == ["Ζωή Καμπίτη, Jr.", "5%"]
