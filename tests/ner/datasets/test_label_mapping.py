import pytest

from legislation.errors import UsageError
from ner.datasets.label_mapping import map_labels_to_types


def test_maps_labels_to_default_types():
    assert map_labels_to_types(["PER", "LOC", "FRUIT"], {}, {}) == {"PER": "person", "LOC": "gpe", "FRUIT": "FRUIT"}
    assert map_labels_to_types(["GPE", "LOC"], {"GPE": "O"}, {}) == {"GPE": "O", "LOC": "landmark"}
    assert map_labels_to_types(["LOC"], {}, {"LOC": "landmark"}) == {"LOC": "landmark"}
    with pytest.raises(UsageError, match="unknown label PRE; the files have PER"):
        map_labels_to_types(["PER"], {"PRE": "person"}, {})
