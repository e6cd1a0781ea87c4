import datetime

import pytest

from legislation.reader.acts import read_acts

ARTICLE = "\nΆρθρο 1\nΗ ισχύς του παρόντος αρχίζει από τη δημοσίευσή του.\n"


@pytest.mark.parametrize(
    ("example_name", "key", "language", "date", "iri"),
    [
        ("directive.en", "32023L9901", "en", "2023-03-14", "http://data.europa.eu/eli/dir/2023/9901/oj"),
        ("directive.fr", "32023L9901", "fr", "2023-03-14", "http://data.europa.eu/eli/dir/2023/9901/oj"),
        ("irish", "ie/si/2024/9901", "en", "2024-04-09", "http://www.irishstatutebook.ie/eli/2024/si/9901"),
        ("luxembourg", "lu/loi/2024-06-23", "fr", "2024-06-23", "http://data.legilux.public.lu/eli/etat/leg/loi/2024/06/23/a9901/jo"),
        ("2023", "gr/law/2023/9900", "el", "2023-09-12", "http://legislation.di.uoa.gr/eli/law/2023/9900"),
    ],
)  # fmt: skip
def test_detects_identity_from_content(example, example_name, key, language, date, iri):
    (act,) = read_acts(example(example_name).read_bytes(), "no-hint.txt")
    assert act.key == key
    assert act.language == language
    assert str(act.date) == date
    assert act.iri == iri


@pytest.mark.parametrize(
    ("number", "signed", "key"), [(80, "3 Μαΐου 2017", "gr/pd/2017/80"), (2, "28 Δεκεμβρίου 2016", "gr/pd/2017/2")]
)
def test_takes_year_from_signature_without_masthead(read_text_acts, number, signed, key):
    text = f"ΠΡΟΕΔΡΙΚΟ ΔΙΑΤΑΓΜΑ ΥΠ’ ΑΡΙΘΜ. {number}\nΤίτλος.{ARTICLE}Αθήνα, {signed}\nΟ Πρόεδρος Α"
    assert read_text_acts(text)[0].key == key


def test_finds_directive_number_after_title(read_text_acts):
    (act,) = read_text_acts(
        "NINTH COUNCIL DIRECTIVE of 2 May 1980 amending Directive 77/900/EEC (80/901/EEC)\n"
        "THE COUNCIL OF THE EUROPEAN COMMUNITIES,\nArticle 1\nThe rule is changed."
    )
    assert act.key == "31980L0901"
    assert act.date == datetime.date(1980, 5, 2)


@pytest.mark.parametrize(
    "text",
    [
        f"ΚΑΝΟΝΙΣΜΟΣ ΥΠ’ ΑΡΙΘΜ. 291/2016\nΠερί του ιερού ναού.{ARTICLE}",
        "Rules to give effect to\nDirective 2001/95/EC on safety\nArticle 1\nGoods shall be safe.",
    ],
)
def test_does_not_identify_national_text_as_eu_act(read_text_acts, text):
    (act,) = read_text_acts(text)
    assert not act.is_identified
    assert act.iri == read_text_acts(text.replace("\n", "\r\n\r\n"))[0].iri


def test_identifies_directive_in_greek_as_eu_act(read_text_acts):
    (act,) = read_text_acts(
        "ΟΔΗΓΙΑ 2013/900/ΕΕ ΤΟΥ ΣΥΜΒΟΥΛΙΟΥ της 26ης Ιουνίου 2013 για τις κρήνες\n"
        f"ΤΟ ΣΥΜΒΟΥΛΙΟ ΤΗΣ ΕΥΡΩΠΑΪΚΗΣ ΕΝΩΣΗΣ,{ARTICLE}Βρυξέλλες, 26 Ιουνίου 2013.\nΓια το Συμβούλιο\n"
        "Ο Πρόεδρος"
    )
    assert act.key == "32013L0900"
    assert act.language == "el"
    assert str(act.date) == "2013-06-26"
    assert [p.kind for p in act.provisions] == ["title", "preamble", "article", "signature"]


@pytest.mark.parametrize("change_case", [str.upper, str.lower])
def test_identity_is_case_insensitive(read_text_acts, example, change_case):
    (act,) = read_text_acts(change_case(example("2023").read_text(encoding="utf-8")))
    assert act.key == "gr/law/2023/9900"


def test_luxembourg_acts_with_same_date_have_distinct_iris(read_text_acts):
    first, second = (
        read_text_acts(f"Loi du 1er mai 2020 sur {subject}\nArt. 1er. La règle est publiée au Mémorial.")[0]
        for subject in ("les ponts", "les routes")
    )
    assert first.key == second.key == "lu/loi/2020-05-01"
    assert first.iri != second.iri


@pytest.mark.parametrize(
    "title",
    [
        "Proposal for a\nREGULATION OF THE COUNCIL\namending\nRegulation (EU) 2016/9679 as regards the ferries",
        "DRAFT\nCOMMISSION DECISION\nCONCERNING DECISION (2012/943/EU) and the ferries",
        "COUNCIL REGULATION\namending Regulation (EU) 2016/9679 as regards the ferries",
        "Proposition de\nRÈGLEMENT DU CONSEIL\nmodifiant\nle règlement (UE) 2016/9679 sur les bacs",
        "PROJET DE LOI PORTANT MODIFICATION DE LA\nLOI DU 3 MARS 2011 sur les bacs et les ponts",
        "Proposta di\nREGOLAMENTO DEL CONSIGLIO\nche modifica\nil regolamento (UE) 2016/9679 per i traghetti",
        "DISEGNO DI LEGGE\nModifiche della\nlegge 7 agosto 1990, n. 9241 per i traghetti",
        "Πρόταση\nΚΑΝΟΝΙΣΜΟΣ ΤΟΥ ΣΥΜΒΟΥΛΙΟΥ\nγια την τροποποίηση\nτης οδηγίας 2016/9679/ΕΕ για τα πορθμεία",
    ],
)
def test_proposal_does_not_take_key_of_amended_act(read_text_acts, title):
    (act,) = read_text_acts(title + (ARTICLE if "Πρόταση" in title else "\nArticle 1\nZebra.\nArt. 1\nZebra."))
    assert not act.is_identified


@pytest.mark.parametrize("celex", ["32012D0943(02)", "32012D0943R(01)", "32012D0943(02)R(03)"])
@pytest.mark.parametrize("template", ["EUR-Lex - {} - EN\n", "---\ncelex: {}\n---\n"])
def test_keeps_celex_suffix(read_text_acts, template, celex):
    (act,) = read_text_acts(template.format(celex) + "Decision 2012/943/EU on ferries\nArticle 1\nThe rule is changed.")
    assert act.key == celex
    assert act.iri.endswith(celex.replace("(", "%28").replace(")", "%29"))


def test_corrigendum_does_not_take_key_of_corrected_act(read_text_acts):
    (act,) = read_text_acts("CORRIGENDUM TO\nREGULATION (EU) 2021/9001 on ferries\nOn page 4:\nfor: ‘a’,\nread: ‘b’.")
    assert not act.is_identified


@pytest.mark.parametrize("era", ["-XX", " - Anno XX", " (anno XX)", ", anno XX"])
def test_ignores_era_year_in_italian_header(read_text_acts, era):
    (act,) = read_text_acts(
        f"REGIO DECRETO 16 aprile 1942{era}, n. 9262\nDei traghetti.\nArt. 1\nIl registro è aperto."
    )
    assert act.key == "it/rd/1942/9262"


def test_reads_corrigendum_page_without_articles(read_text_acts):
    (act,) = read_text_acts(
        '<html lang="en"><title>EUR-Lex - 32021L9001R(01) - EN</title>'
        "<p>Corrigendum to Directive (EU) 2021/9001 on the ferries</p><p>On page 4, for: ‘a’, read: ‘b’.</p></html>"
    )
    assert act.key == "32021L9001R(01)"
    assert not act.is_directive
