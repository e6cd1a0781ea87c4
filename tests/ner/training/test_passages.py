import numpy as np

from ner.datasets.documents import Document
from ner.features import PADDING_INDEX, UNKNOWN_INDEX
from ner.tags import Span
from ner.training.examples import extract_tagged_sentences
from ner.training.passages import Augmenter, encode_passage


def test_rejoins_entity_split_by_false_sentence_boundary(lexicon):
    text = "έδρα Δήμου Αγ .\nΆρτας Α.Ε."
    document = Document("", text, (Span(5, 13, "gpe"), Span(16, len(text), "gpe")))
    passage = encode_passage(extract_tagged_sentences(document, ["gpe"], False), lexicon.encoder, False)
    assert passage.tags.tolist() == [0, 1, 2, 2, 2, 2, 0]


def test_windows_preserve_entities_and_their_tags(lexicon):
    lines = ["η έδρα του Δήμου Βέροιας .", "του Δήμου Άρτας Βέροιας ."] * 60
    sentences = [
        sentence
        for line in lines
        for sentence in extract_tagged_sentences(
            Document("", line, (Span(line.index("Δ"), len(line) - 2, "gpe"),)), ["gpe"], True
        )
    ]
    passage = encode_passage(sentences, lexicon.encoder, True)
    windows = list(Augmenter([passage], lexicon.encoder, np.random.default_rng(0)).sample_windows(passage))
    rows, tags = (np.concatenate(part) for part in zip(*windows, strict=True))
    name = lexicon.encoder.encode_tokens(["Δήμου"])[0]
    assert np.count_nonzero(tags == 1) == len(lines) > len(windows)
    assert set(rows[tags == 1, 0]) == {name[0]}
    assert set(rows[tags != 0, 1]) == {name[1]}
    assert not np.array_equal(tags, passage.tags)


def test_masking_preserves_shapes_and_padding(lexicon):
    rows = np.stack([lexicon.encoder.encode_tokens(["Βέροιας"] * 100)] * 2)
    rows[1, 50:] = PADDING_INDEX
    masked = Augmenter([], lexicon.encoder, np.random.default_rng(0)).mask_features(rows, 0.5)
    assert set(masked[0, :, 0]) == {rows[0, 0, 0], UNKNOWN_INDEX}
    assert np.array_equal(masked[..., 1], rows[..., 1])
    assert np.array_equal(masked == PADDING_INDEX, rows == PADDING_INDEX)
