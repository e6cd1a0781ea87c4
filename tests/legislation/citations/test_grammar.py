import pytest
from hypothesis import given
from hypothesis import strategies as st

from legislation.citations.grammar import find_citations
from legislation.language import get_supported_language

CASES = [
    ("el", "ο ν. 3601/2007 (Α΄ 178)", "gr/law/2007/3601"),
    ("el", "του N.2683/99", "gr/law/1999/2683"),
    ("el", "του Ν. 3852/10", "gr/law/2010/3852"),
    ("el", "του Ν. 6422/34", "gr/law/1934/6422"),
    ("el", "του κ.ν. 2190/1920", "gr/law/1920/2190"),
    ("el", "του Νόμου 4261/ 2014", "gr/law/2014/4261"),
    ("el", "του Π. Δ/τος 372/1995", "gr/pd/1995/372"),
    ("el", "το ν.δ. 356/1974 και ο α.ν. 86/1967", "gr/ld/1974/356 gr/cl/1967/86"),
    ("el", "το β.δ. 594/1961", "gr/rd/1961/594"),
    ("el", "των νόμων 1000/1979 (Α΄ 1), 1100/1980 και 1200/1981", "gr/law/1979/1000 gr/law/1980/1100 gr/law/1981/1200"),
    ("el", "του ν. 4030/2011 και της υπ’ αριθμ. 299/16.1.2014 απόφασης", "gr/law/2011/4030"),
    ("el", "του άρθρου 29Α του ν. 1558/1985", "gr/law/1985/1558:29Α"),
    ("el", "το άρθρο 3 παρ. 1 και 2 του π.δ. 63/2005", "gr/pd/2005/63:3"),
    ("el", "τα άρθρα 2 έως 4 και 9 του ν. 4000/2011", "gr/law/2011/4000:2,3,4,9"),
    ("el", "το άρθρο πρώτο του π.δ. 63/2005", "gr/pd/2005/63:ΠΡΩΤΟ"),
    ("el", "του ν. 673/1977 άρθρο 1 παρ. 2", "gr/law/1977/673:1"),
    ("el", "το άρθρο 5 του παρόντος και ο ν. 4000/2011", "gr/law/2011/4000"),
    ("el", "της Οδηγίας 2013/36/ΕΕ", "32013L0036"),
    ("el", "της Οδηγίας του Ευρωπαϊκού Κοινοβουλίου και του Συμβουλίου, υπ’ αριθμ. 2006/48/ΕΚ", "32006L0048"),
    ("el", "του Κανονισμού (ΕΚ) αριθμ. 2182/2004", "32004R2182"),
    ("el", "του Κανονισμού (ΕΕ) 575/2013", "32013R0575"),
    ("el", "της απόφασης-πλαίσιο 2002/584/ΔΕΥ", "32002F0584"),
    ("el", "του Κανονισμού υπ’ αριθμ. 220/2010 της Ιεράς Συνόδου", ""),
    ("el", "την απόφαση 12/2014 του συμβουλίου", ""),
    ("el", "του π.δ. 15/31 Οκτωβρίου 1931", ""),
    ("el", "ποσοστό 3/4 του Ν. Μαγνησίας στις 12/3/2014", ""),
    ("en", "Article 16(1) of Council Directive 92/59/EEC", "31992L0059:16"),
    ("en", "Directives 75/319/EEC and 81/851/EEC", "31975L0319 31981L0851"),
    ("en", "Regulation (EU) 2016/679", "32016R0679"),
    ("en", "Regulation (EC) No 2006/2004", "32004R2006"),
    ("en", "Regulation (EEC) No 2019/93", "31993R2019"),
    ("en", "Regulation (EU) 2019/2020", "32019R2020"),
    ("en", "Decision No 284/2010/EU and Decision 2010/300/EU", "32010D0284 32010D0300"),
    ("en", "(S.I. No. 197 of 1997)", "ie/si/1997/197"),
    ("fr", "l’article 1er, paragraphe 2, de la directive 97/80/CE", "31997L0080:1"),
    ("fr", "le règlement délégué (UE) n° 231/2013", "32013R0231"),
    ("it", "l'articolo 4-bis della direttiva 2001/110/CE", "32001L0110:4BIS"),
]  # fmt: skip


@pytest.mark.parametrize(("language", "text", "expected"), CASES)
def test_finds_cited_acts_and_articles(language, text, expected):
    actual = [
        act.key
        + (
            ":" + ",".join(p.article.name.replace("-", "") for p in c.provision_references)
            if c.provision_references
            else ""
        )
        for c in find_citations(text, get_supported_language(language))
        for act in c.acts
    ]
    assert " ".join(actual) == expected


def test_citation_span_excludes_article():
    text = "άρθρο 5 ν. 3601/2007 (Α΄ 178)"
    (citation,) = find_citations(text, get_supported_language("el"))
    assert text[citation.start : citation.end] == "ν. 3601/2007"


FRAGMENTS = ["ν. ", "Οδηγία ", "άρθρο ", "3601", "/", "2007", "36", ", ", " και ", " του ", "(ΕΕ)", "😀", "ß"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.text(max_size=5))
def test_spans_are_sorted_and_shift_with_a_prefix(text, prefix):
    def find_spans(input_text):
        return [(c.start, c.end) for c in find_citations(input_text, get_supported_language("el"))]

    offsets = [offset for span in find_spans(text) for offset in span]
    assert offsets == sorted(offsets)
    shift = len(prefix) + 3
    assert find_spans(f"{prefix} ; {text}") == [(a + shift, b + shift) for a, b in find_spans(text)]
