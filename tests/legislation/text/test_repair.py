import pytest

from legislation.text.repair import repair_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("NOMOΣ τoυς", "ΝΟΜΟΣ τους"),
        ("∆ήµος", "Δήμος"),
        ("άρ?θρου", "άρθρου"),
        ("ιδρυ−\nμάτων", "ιδρυμάτων"),
        ("ιδρυ\ufffeμάτων", "ιδρυμάτων"),
        ("΄Αρθρο 5", "Άρθρο 5"),
        ("¶ρθρο 5", "Άρθρο 5"),
        ("1.΄Ολα τα όργανα", "1.Όλα τα όργανα"),
        ("Ç êýñùóç ôùí ÓõìâÜóåùí ôïõ NATO", "Η κύρωση των Συμβάσεων του NATO"),
        ("του Ν. 155 8/1985 και του ν. 1558/19 85 (Α΄ 137)", "του Ν. 1558/1985 και του ν. 1558/1985 (Α΄ 137)"),
        ("τα κράτη−\nμέλη, των κρατών?μελών, το κράτος\ufffeμέλος", "τα κράτη-μέλη, των κρατών-μελών, το κράτος-μέλος"),
        ("την επιχεί−\nρησή του", "την επιχείρησή του"),
    ],
)
def test_repairs_extraction_errors(text, expected):
    assert repair_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "κράτος−μέλος",
        "το NATO και η IATA",
        "Why? No.",
        "5 µm",
        "ΦΕΚ Α΄ 107",
        "COVID-19",
        "créée à côté, où ça",
        "A informação não é só",
        "ΕΛ ν. 4600/19 20 ημέρες",
        "øîñì õðì÷ì÷",
    ],
)
def test_leaves_correct_text_unchanged(text):
    assert repair_text(text) == text
