from ner.features import UNKNOWN_INDEX, FeatureEncoder


def test_encodes_one_index_per_feature():
    encoder = FeatureEncoder("el", {"word": ["ΤΟ", "ΝΟΜΟΣ"], "shape": ["Ccccc"]})
    assert encoder.encode_tokens(["Νόμος", "άλλο", "το"]).tolist() == [
        [3, 2],
        [UNKNOWN_INDEX, UNKNOWN_INDEX],
        [2, UNKNOWN_INDEX],
    ]
