import re

import pytest

from legislation.model import Link, Mention
from linking.entities.greek.landmarks import extract_landmarks
from linking.targets.target_set import TargetSet


def parse_markup(text):
    """Return the text and mentions in markup: [a landmark] and {a linked place}."""
    kinds = {"[": "landmark", "{": "gpe"}
    mentions = [
        Mention(m.start() - 2 * index, m.end() - 2 * index - 2, kinds[m[1]], (Link(m[2], "test", 1),) * (m[1] == "{"))
        for index, m in enumerate(re.finditer(r"([\[{])(.*?)[\]}]", text))
    ]  # fmt: skip
    return re.sub(r"[\[\]{}]", "", text), mentions


def extract_from_markup(*texts):
    return [
        landmark
        for landmarks in extract_landmarks(map(parse_markup, texts), TargetSet())
        for landmark in landmarks.values()
    ]


@pytest.mark.parametrize(
    ("text", "classes", "unit"),
    [
        ("στη [θέση «Ράχη»], περιοχής του {Δήμου Α}", "Area", "Δήμου Α"),
        ("δασική έκταση στη θέση «[Ράχη]» του {Δήμου Α}", "Area ForestArea", "Δήμου Α"),
        ("στην [παραλία Καβούρι] στο {Δήμο Α}", "Area CoastalArea", "Δήμο Α"),
        ("στον [Κόλπο Γέρας]. Ο {Δήμος Α}", "Area MarineArea", ""),
        ("της [Εθνικής Οδού Αθηνών - Λαμίας] προς το {Δήμο Α}", "Road Highway", ""),
        ("της [παράκαμψης Βόλου]", "Road BypassRoad", ""),
        ("στην οδό [Σόλωνος] στο {Δήμο Α}", "Road LocalRoad", "Δήμο Α"),
        ("του [οικισμού Βρύση]", "LocalDistrict", ""),
        ("στη [νησίδα Πετροκάραβο]", "PointOfInterest", ""),
        ("του [2ου Δημοτικού Σχολείου]", "PointOfInterest", ""),
        ("στη [θέση Κάστρο]", "Area", ""),
        ("στο [Κάτι]", "", ""),
    ],
)
def test_assigns_class_and_unit(text, classes, unit):
    (landmark,) = extract_from_markup(text)
    assert " ".join(landmark.classes) == classes
    assert landmark.unit_iri == unit


def test_merges_variants_of_one_landmark():
    first, second, other = extract_from_markup("στη [θέση Ράχη] του {Δήμου Α}", "της περιοχής [ΡΑΧΗΣ]", "το [ρέμα Ράχη]")  # fmt: skip
    assert first == second
    assert first.identity != other.identity


def test_separates_same_name_in_different_units():
    texts = "η [θέση Ράχη] του {Δήμου Α}", "η [θέση Ράχη] του {Δήμου Β}", "η [θέση Ράχη]"
    assert [landmark.unit_iri for landmark in extract_from_markup(*texts)] == ["Δήμου Α", "Δήμου Β", ""]
