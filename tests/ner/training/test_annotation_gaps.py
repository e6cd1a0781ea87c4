from ner.datasets.documents import Document
from ner.tagger import load_greek_tagger
from ner.tags import Span
from ner.training.annotation_gaps import split_annotation_gaps


def test_detects_unlabelled_passage_with_entities():
    sentence = "Ισχύει η απόφαση του Υπουργείου Οικονομικών και του Δασαρχείου Βέροιας."
    start = f"{sentence}\nΙσχύει από σήμερα.\n{sentence}"
    document = Document("", start + f"\n{sentence}" * 3, (Span(21, 43, "x"), Span(112, 134, "x")))
    labelled, skipped = split_annotation_gaps([document], load_greek_tagger())
    assert labelled == [Document("", start, document.spans)]
    assert [gap.text.count(sentence) for gap in skipped] == [3]
