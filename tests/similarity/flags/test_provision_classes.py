import pytest

from legislation.language import get_official_language
from similarity.flags.provision_classes import classify_provision


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Member States shall ensure that an operator may appeal.", "obligation"),
        ("en", "Member States may exempt:\n(a) wells;\n(b) springs.", "option"),
        ("en", "Member States may exempt wells. In that case, they shall publish a list.", "option"),
        ("en", "Member States may exempt wells. Operators shall test all fountains.", "obligation"),
        ("en", "Member States may not restrict the sale of fountains.", "obligation"),
        ("en", "The authorities of the Member States may close a fountain.", "obligation"),
        ("en", "For the purposes of this Directive:\n(a) ‘well’ means a shaft.", "definition"),
        ("en", "This Directive is addressed to the Member States.", "no-transposition"),
        ("en", "", ""),
        ("fr", "Les États membres peuvent ne pas appliquer l'article 2 aux puits.", "option"),
        ("fr", "Les États membres ne peuvent pas interdire les puits.", "obligation"),
        ("fr", "a) «puits»: tout forage;", "definition"),
        ("it", "Gli Stati membri possono esentare i pozzi.", "option"),
        ("it", "Ai fini della presente direttiva si intende per pozzo uno scavo.", "definition"),
        ("el", "Τα κράτη μέλη μπορούν να εξαιρούν τα πηγάδια.", "option"),
        ("el", "Τα κράτη μέλη δεν μπορούν να εξαιρούν τα πηγάδια.", "obligation"),
    ],
)
def test_classifies_provision(language, text, expected):
    assert classify_provision(text, get_official_language(language)) == expected
