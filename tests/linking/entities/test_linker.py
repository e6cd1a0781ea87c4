import pytest

from legislation.errors import InputError
from legislation.model import Mention
from linking.entities.linker import EntityLinker


@pytest.mark.parametrize(
    ("matcher", "kind", "text", "expected"),
    [
        ("levenshtein", "gpe", "Δήμου Λευκόπετρα", "town"),
        ("levenshtein", "gpe", "Δημοτική Ενότητα Λευκόπετρα", "old-town"),
        ("levenshtein:1", "gpe", "Δήμου Λευκόπετρα", ""),
        ("substring", "gpe", "Τ.Κ. Αγίου Μηνά", ""),
        ("substring", "person", "Υποθετίδου Ελένη", "eleni"),
        ("levenshtein", "person", "Υποθετίδου Ελένη", ""),
        ("levenshtein", "person", "ΕΛΕΝΗΣ ΥΠΟΘΕΤΙΔΟΥ", "eleni"),
    ],
)
def test_paper_matchers_link_by_label(greek_targets, matcher, kind, text, expected):
    links = EntityLinker(greek_targets, matcher).link_mention(text, Mention(0, len(text), kind), None)
    assert " ".join(link.iri.removeprefix("urn:x:") for link in links) == expected
    assert {link.method for link in links} <= {matcher.partition(":")[0]}


@pytest.mark.parametrize("matcher", ["both", "default:0.9", "substring:2", "substring:x"])
def test_rejects_unknown_matcher_or_invalid_threshold(greek_targets, matcher):
    with pytest.raises(InputError, match="matcher"):
        EntityLinker(greek_targets, matcher)
