import pytest

EU = "Directive 2031/77/EU on kites\nHaving regard to the Treaty,\nArticle 1\n"
LAW = "ΝΟΜΟΣ ΥΠ’ ΑΡΙΘ. 9900\nΧαρταετοί.\nΟ ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ\nΕκδίδομε τον ακόλουθο νόμο:\n"
GREEK = LAW + "Άρθρο 1\n"
A_TO_H = "".join(f"({letter}) one;\n" for letter in "abcdefg")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (
            EU + "It has:\n(a) one;\n(aa) more;\n(b) two:\n(i) x;\n(ii) y.\nNothing else counts.",
            "1(a) 1(aa) 1(b) 1(b)(i) 1(b)(ii) 1",
        ),
        (EU + f"It has:\n{A_TO_H}(h) one;\n(i) one;\n(j) one.", " ".join(f"1({x})" for x in "abcdefghij")),
        (
            EU + f"It has:\n{A_TO_H}(h) these:\n(i) x;\n(ii) y.",
            " ".join(f"1({x})" for x in "abcdefgh") + " 1(h)(i) 1(h)(ii)",
        ),
        (EU + "It has:\n(a) these:\n(i) x;\n(ii) y;\n(b) two.", "1(a) 1(a)(i) 1(a)(ii) 1(b)"),
        (EU + "The terms are:\n1. one;\n2. two.", "1(1) 1(2)"),
        (EU + "It applies to points (a), (b) and (c) of Article 5.", ""),
        (EU + "It is replaced by:\n‘It has:\n(a) one;\n(b) two.’", ""),
        (
            GREEK
            + "1. Απαιτούνται: α) φως, β) αέρας και γ) σπάγκος.\n2. Ισχύει η περ. α) του άρθρου 5 και η περ. β) του άρθρου 6.",
            "1.1(α) 1.1(β) 1.1(γ)",
        ),
        (
            GREEK
            + "Απαιτούνται:\nα. φως:\nαα) ήλιος,\nαβ) λάμπα,\nβ. αέρας,\nγ. γη,\nδ. νερό,\nε. φωτιά,\nστ. σπάγκος.",
            "1(α) 1(α)(αα) 1(α)(αβ) 1(β) 1(γ) 1(δ) 1(ε) 1(στ)",
        ),
    ],
)
def test_labels_points_and_subparagraphs(read_text_acts, text, labels):
    (act,) = read_text_acts(text)
    assert " ".join(p.label for p in act.provisions if p.kind in ("point", "subparagraph")) == labels
    assert act.coverage.share_kept == 1


def test_inlines_points_into_paragraph_as_printed(read_text_acts):
    (act,) = read_text_acts(EU + "1. It has:\n(a) one;\n(b) two.\nNothing else counts.")
    assert list(act.with_points_inline())[-1].text == "It has:\n(a) one;\n(b) two.\nNothing else counts."
