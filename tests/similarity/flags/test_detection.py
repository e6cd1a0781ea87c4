import random

import pytest

from legislation.language import get_official_language
from similarity.flags.detection import find_flags
from similarity.flags.model import format_flag_kinds

LIST = "The operator shall record:\n(a) the date of each test;\n(b) the name of the laboratory; and\n(c) the results."
RULE = "The operator shall close the fountain"


def find_spans(directive, national, language="en", national_language=None, **other_texts):
    languages = get_official_language(language), get_official_language(national_language or language)
    return [
        (flag.kind, directive[slice(*flag.directive_span)], national[slice(*flag.national_span)])
        for flag in find_flags(directive, national, languages, **other_texts)
    ]


@pytest.mark.parametrize(
    ("language", "directive", "national", "expected"),
    [
        ("en", "The consumer shall not be liable for the repair costs.", "The consumer shall be liable for the repair costs.", ("negation", "shall not be liable", "shall be liable")),
        ("en", f"{RULE}.", "The operator shall not close the fountain.", ("negation", "shall close", "shall not close")),
        ("en", f"{RULE}.", "The operator may close the fountain.", ("modality", "shall", "may")),
        ("en", "An operator under Article 4 shall close the fountain.", "An operator under section 19 may close the fountain.", ("modality", "shall", "may")),
        ("en", "Member States shall ensure that operators close the fountain.", "An operator may close the fountain.", ("modality", "close", "may close")),
        ("en", f"{RULE} within 14 days.", f"{RULE} within 14 working days.", ("quantity", "14 days", "14 working days")),
        ("en", f"{RULE} by 5 May 2011.", f"{RULE} by 5 May 2012.", ("quantity", "5 May 2011", "5 May 2012")),
        ("en", "The operator takes two samples.", "The operator takes three samples.", ("quantity", "two", "three")),
        ("en", f"{RULE} and display a notice.", f"{RULE} or display a notice.", ("connective", "and", "or")),
        ("en", LIST, LIST.replace("; and", "; or"), ("connective", "and", "or")),
        ("en", LIST, LIST.replace("(a) the date of each test;\n", ""), ("omission", "(a) the date of each test;", "record")),
        ("en", "The operator offers repair, replacement, compensation.", "The operator offers—\n(a) repair,\n(b) compensation.", ("omission", "replacement", "repair")),
        ("en", f"{RULE} if the water is unsafe.", f"{RULE}.", ("omission", "if the water is unsafe", "fountain.")),
        ("en", f"{RULE}.", f"{RULE}, unless a fee is paid.", ("addition", "fountain.", "unless a fee is paid")),
        ("en", f"{RULE}.", f"{RULE}. Tourists pay an annual fee.", ("addition", "fountain", "Tourists pay an annual fee.")),
        ("fr", "L’exploitant n’est pas responsable du dommage.", "L'exploitant est responsable du dommage.", ("negation", "n’est pas responsable", "responsable")),
        ("fr", "L'exploitant ferme la fontaine.", "L'exploitant peut fermer la fontaine.", ("modality", "ferme", "peut fermer")),
        ("it", "Il gestore chiude la fontana e informa il comune.", "Il gestore chiude la fontana o informa il comune.", ("connective", "e", "o")),
        ("el", "Ο φορέας δεν ευθύνεται για τη ζημία.", "Ο φορέας ευθύνεται για τη ζημία.", ("negation", "δεν ευθύνεται", "ευθύνεται")),
        ("el", "Ο φορέας κλείνει την κρήνη και ενημερώνει τον δήμο.", "Ο φορέας κλείνει την κρήνη ή ενημερώνει τον δήμο.", ("connective", "και", "ή")),
    ],
)  # fmt: skip
def test_flags_change_with_both_spans(language, directive, national, expected):
    assert find_spans(directive, national, language) == [expected]


@pytest.mark.parametrize(
    ("language", "directive", "national"),
    [
        ("en", f"{RULE} within one year.", f"{RULE} not later than 12 months."),
        ("en", "Visitors over the age of 15 drink water.", "Visitors aged 15 years drink water."),
        ("en", "No operator shall reopen a closed fountain.", "An operator shall not reopen a closed fountain."),
        ("en", "An operator may not reopen a closed fountain.", "An operator shall not reopen a closed fountain."),
        ("en", "An operator shall not reopen a closed fountain.", "An operator is prohibited from reopening a closed fountain."),
        ("en", "Member States may provide that operators close the fountain.", "Operators shall close the fountain."),
        ("en", f"{RULE} under Articles 2(b) and (c), 3 and 4.", f"{RULE} under section 7."),
        ("en", f"{RULE}. Member States may exempt small rural villages.", f"{RULE}."),
        ("fr", "L'exploitant ne ferme que la fontaine polluée.", "L'exploitant ferme la fontaine polluée."),
        ("fr", "La commune et l'exploitant ferment la fontaine.", "La commune où l'exploitant ferme la fontaine."),
        ("en", "", f"{RULE}."),
    ],
)  # fmt: skip
def test_does_not_flag_equivalent_wording(language, directive, national):
    assert find_spans(directive, national, language) == []


def test_ignores_quantities_outside_aligned_sentences():
    national = f"{RULE} within 24 hours. Appeals lapse after 21 days."
    assert [kind for kind, *_ in find_spans(f"{RULE} within 24 hours.", national)] == ["addition"]


def test_text_in_another_match_is_not_omitted():
    other = "The inspector keeps the reports for five years."
    assert find_spans(f"{RULE}. {other}", f"{RULE}.", other_national_texts=[other]) == []


@pytest.mark.parametrize(
    ("national", "expected"),
    [
        ("L'exploitant ne ferme pas dans les douze mois.", []),
        ("L'exploitant ferme dans les six mois.", [("quantity", "one year", "six mois")]),
    ],
)
def test_compares_only_quantities_across_languages(national, expected):
    assert find_spans(f"{RULE} within one year.", national, "en", "fr") == expected


def test_formats_distinct_kinds_in_fixed_order():
    english = get_official_language("en")
    national = "The operator may close the fountain or display a notice or warn visitors."
    flags = find_flags(f"{RULE} and display a notice and warn visitors.", national, (english, english))
    assert format_flag_kinds(reversed(flags)) == "modality connective"


@pytest.mark.parametrize("seed", range(3))
def test_spans_are_valid_and_equal_texts_have_no_flags(seed):
    generator = random.Random(seed)
    tokens = [*f"{LIST} {RULE} not may or if unless 5 days . ; 😀 Article 3".split(" "), "\n"]
    languages = (get_official_language("en"),) * 2
    for _ in range(60):
        words = generator.choices(tokens, k=generator.randrange(40))
        texts = " ".join(words), " ".join(word for word in words if generator.random() < 0.85)
        assert find_flags(texts[0], texts[0], languages) == ()
        for flag in find_flags(*texts, languages):
            for text, (start, end) in zip(texts, (flag.directive_span, flag.national_span), strict=True):
                assert 0 <= start < end <= len(text)
