from pathlib import Path

import pytest

from linking.entities.greek.places import PlaceLinker
from linking.targets.target_set import TargetSet


@pytest.mark.parametrize(
    ("text", "year", "expected"),
    [
        ("στο [Δήμο Λευκόπετρας]", 2014, "town"),
        ("στο [Δήμο Λευκόπετρας]", 2005, "old-town"),
        ("στη [Λευκόπετρα]", 2014, "town"),
        ("της Δ.Ε. [Λευκοπέτρας]", 2014, "old-town"),
        ("του [Νομού Ανεμόνης]", 2005, "north"),
        ("του [Δήμου Μελισοχωρίου]", 2014, "port"),
        ("των [Δήμων Λευκοπέτρας και Μελισσοχωρίου]", 2014, "town port"),
        ("της [Τ.Κ. Αγ. Μηνά]", 2014, ""),
        ("της [Τ.Κ. Αγ. Μηνά του Δήμου Λευκοπέτρας]", 2014, "hill"),
        ("της [Τ.Κ. Αγίου Μηνά], του Δήμου Μελισσοχωρίου που", 2014, "shore"),
        ("της [Τ.Κ. Αγνώστου του Δήμου Σύρου]", 2014, ""),
        ("του [οικισμού Αγνώστου του Δήμου Σύρου]", 2014, "isle"),
        ("του [τέως Δήμου Λευκοπέτρας]", 2014, "old-town"),
        ("στο [Δήμο Λευκόπετρας]", 2010, "old-town"),
        ("της [ΠΕ Ανεμόνης]", 2014, "north"),
        ("Ο Νομάρχης [Λευκοπέτρας]", 2005, ""),
        ("της [ΤΚ Αγίου Μινά ΔΕ Λευκοπέτρας]", 2014, "hill"),
        ("Ο Δήμος Μελισσοχωρίου αποφάσισε. Στην Τ.Κ. [Αγίου Μηνά] γίνεται", 2014, "shore"),
        ("του [Δήμου Ν. Κρήνης]", 2014, "spring"),
        ("του Δήμου Νέας [Κρήνης]", 2014, "spring"),
        ("του [Δήμου Μελισσοχωρίου Ανεμόνης]", 2014, "port"),
        ("του [Δήμου Αγ.]", 2014, ""),
        ("της [περιφέρειας Μελισσοχωρίου]", 2014, "port"),
        ("του [Νομού Σάμου]", 2005, ""),
        ("του [Ν. Σάμου]", 2014, "divided"),
        ("της [Μυθίας]", 2014, "district"),
        ("στη [Μύθη]", 2014, "seat"),
        ("της Αποκεντρωμένης Διοίκησης [Ανεμόνης]", 2014, ""),
        ("το [Ελληνικό Σουδάν]", 2014, ""),
        ("στη [Συρία]", 2014, ""),
        ("στη [Ρώμη]", 2014, ""),
        ("στη [Ρωμιά]", 2014, "hamlet"),
        ("στα [Φύλλα]", 2014, "mills"),
        ("στον [Ελαιώνα]", 2014, "grove"),
        ("[Λευκόπετραι]", 2014, "town"),
        ("της [Κοινότητας Οι] δασμοί", 2014, ""),
        ("της [Κοινότητας Οίας]", 2014, "cliff"),
        ("ο [Δήμος Λευκόπετρας] και η Κοινότητα Λευκοπηγής", 2005, "old-town"),
        ("στη [Λευκόπετρα] και στο Νομό Μυθίας", 2014, "town"),
        ("των [Δήμων Αγνώστου, Σύρου και Μύθης]", 2014, "isle seat"),
        ("της [Ελληνικής Δημοκρατίας]", 2014, ""),
    ],
)
def test_links_place_mention(greek_targets, link_marked_span, text, year, expected):
    assert link_marked_span(PlaceLinker(greek_targets), text, year) == expected


def test_finds_unit_mentions_without_tagger(greek_targets):
    text = "1. Δήμος Λευκοπέτρας Με έδρα, ο δήμος Αγνώστου και η Τοπική Κοινότητα Αγ. Μηνά."
    names = [text[mention.start : mention.end] for mention in PlaceLinker(greek_targets).find_mentions(text)]
    assert names == ["Δήμος Λευκοπέτρας", "Τοπική Κοινότητα Αγ. Μηνά"]


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("| 7 | [ΜΥΘΗΣ] | 12 |", True),
        ("7 | [ΜΥΘΙΑΣ]", True),
        ("| 7 | [ΡΩΜΙΑΣ] |", False),
        ("| οδός [ΜΥΘΗΣ] |", False),
        ("| [ΜΥΘΗΣ] 12 |", False),
    ],
)
def test_detects_unit_name_in_table_cell(greek_targets, marked_text, expected):
    text = marked_text.replace("[", "").replace("]", "")
    assert (
        PlaceLinker(greek_targets).is_unit_table_cell(text, marked_text.index("["), marked_text.index("]") - 1)
        == expected
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("στην [Ελλάδα]", "country"),
        ("της [Ελλάδος]", "country"),
        ("στη Βόρεια [Ελλάδα]", ""),
        ("στη [Βόρεια Ελλάδα]", ""),
        ("της Στ. [Ελλάδας]", "region"),
        ("της [Στερεάς Ελλάδας]", "region"),
    ],
)
def test_links_country_but_not_a_part_of_it(link_marked_span, text, expected):
    table = "iri,label,type,parent\nurn:x:country,ΕΛΛΑΔΑ,gag:Χώρα,\nurn:x:region,ΠΕΡΙΦΕΡΕΙΑ ΣΤΕΡΕΑΣ ΕΛΛΑΔΑΣ,region,urn:x:country"
    linker = PlaceLinker(TargetSet([(Path("t.csv"), table.encode())]))
    assert link_marked_span(linker, text, 2020) == expected
