"""Each form of citation in each language. The texts in `citation_cases.jsonl` are invented."""

import json
from pathlib import Path

import pytest

from legislation.citations.act_numbers import parse_national_act_id
from legislation.language import get_supported_language
from legislation.model import Act, Provision
from linking.citations.resolver import link_act_citations, link_text_citations
from ontology.identifiers import ActId

CASES = [json.loads(line) for line in Path(__file__).with_name("citation_cases.jsonl").read_text("utf-8").splitlines()]


def find_links(text, language, jurisdiction=None):
    mentions = link_text_citations(text, get_supported_language(language), jurisdiction)
    return [link for mention in mentions for link in mention.links]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_links_acts_articles_and_relations(case):
    links = find_links(case["text"], case["language"], case["jurisdiction"])
    assert {link.key for link in links} == set(case["expected_acts"])
    assert {(link.key, link.article) for link in links if link.article} == set(map(tuple, case["expected_articles"]))
    if "expected_relations" in case:
        relations = {(relation, link.key, link.article) for link in links for relation, _ in link.relations}
        assert relations == set(map(tuple, case["expected_relations"]))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "à l'article 8 ainsi qu'à l'article 10 de la directive 95/46/CE", "31995L0046:8 31995L0046:10"),
        ("fr", "les lois du 3 mars, du 1er avril et du 8 juillet 2011", "lu/loi/2011-03-03 lu/loi/2011-04-01 lu/loi/2011-07-08"),
        ("fr", "les règlements (CE) nos 852, 853 et 854/2004", "32004R0852 32004R0853 32004R0854"),
        ("fr", "le code civil français", ""),
        ("it", "dall'articolo 4 all'articolo 6 della L. 241/90", "it/legge/1990/241:4 it/legge/1990/241:5 it/legge/1990/241:6"),
        ("it", "artt. da 2-bis a 2-quater del DLgs 196/03", "it/dlgs/2003/196:2BIS it/dlgs/2003/196:2TER it/dlgs/2003/196:2QUATER"),
        ("it", "art. 13, c. 1, D.Lgs. 81/2008 e art 5, par. 2, Reg. (UE) n. 1308/2013", "it/dlgs/2008/81:13 32013R1308:5"),
        ("it", "la legge 3 marzo 2011, n. 9 della Regione Lombardia", ""),
        ("en", "Articles 5¹ and 6² of Directive 2011/77/EU³", "32011L0077:5 32011L0077:6"),
        ("en", "Article 7, recital 3 and Article 9 of Directive 95/46/EC", "31995L0046:7 31995L0046:9"),
        ("en", "Decision No 243/2012/EU and Decision 2012/243/EU", "32012D0243 eu/dec/2012-243"),
        ("en", "Decision No 943/2012/EU and Decision 2012/943/EU", "eu/dec/943-2012 32012D0943"),
        ("en", "Decision No 1313/2013/EU", "32013D1313"),
        ("en", "see https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX%3A32016R0679.", "32016R0679"),
        ("en", "the Roads Act 1993 (No. 14 of 1993) of New Zealand", ""),
        ("el", "τα άρθρα 15ε έως και 15ζ του ν. 4000/2011", "gr/law/2011/4000:15Ε gr/law/2011/4000:15ΣΤ gr/law/2011/4000:15Ζ"),
        ("el", "του άρθρου 3, περί αδειών, ελέγχων και κυρώσεων, του Κώδικα Λιμένων (ν. 9901/2013)", "gr/law/2013/9901:3"),
        ("el", "Προσθήκη άρθρου 5Α στον ν. 4000/2011", "gr/law/2011/4000:5Α"),
    ],
)  # fmt: skip
def test_links_citation_form(language, text, expected):
    links = find_links(text, language)
    assert " ".join(link.key + (f":{link.article}" if link.article else "") for link in links) == expected


def test_expands_long_paragraph_range():
    (link,) = find_links("i commi da 1 a 80 dell'articolo 1 della legge n. 145 del 2018", "it")
    assert [part.paragraph for part in link.parts] == [str(number) for number in range(1, 81)]


@pytest.mark.parametrize(
    ("jurisdiction", "kind", "number", "short_year", "expected_year"),
    [
        ("GR", "law", "3852", "10", 2010),
        ("GR", "law", "2190", "20", 1920),
        ("GR", "amc", "6", "12", 2012),
        ("IT", "legge", "120", "20", 2020),
        ("IT", "legge", "1766", "27", 1927),
        ("IT", "rd", "12", "23", 1923),
    ],
)
def test_completes_two_digit_year_by_jurisdiction(jurisdiction, kind, number, short_year, expected_year):
    assert parse_national_act_id(jurisdiction, kind, number, short_year).year == expected_year


@pytest.mark.parametrize("key", ["eu/dec/2012-243", "eu/dec/943-2012"])
def test_parses_key_of_decision_without_celex_number(key):
    assert (ActId.parse(key).key, ActId.parse(key).year) == (key, 2012)


def test_resolves_every_short_name():
    texts = [f"“Act of {1700 + n}” means the Roads Act {1700 + n} (No. 1 of {1700 + n});" for n in range(250)]
    texts.append("Section 7 of the Act of 1949 applies.")
    provisions = tuple(Provision((("article", str(n)),), str(n), text=text) for n, text in enumerate(texts, 1))
    (mention,) = link_act_citations(Act("urn:x:own", "ie/act/2020/1", "", "en", "IE", "act", None, provisions))[-1]
    assert mention.links[0].key == "ie/act/1949/1"
