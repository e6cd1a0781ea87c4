"""Citations of EU acts and declarations of transposition in the languages that have a `citations.toml`."""

import pytest

from legislation.citations.grammar import find_citations
from legislation.language import get_supported_language
from linking.citations.resolver import link_text_citations

DIRECTIVE, REGULATION = "32011L0083", "32013R0575"

# Each text cites Article 5(2) of Directive 2011/83/EU.
PARAGRAPH_CITATIONS = {
    "bg": "съгласно чл. 5, параграф 2 от Директива 2011/83/ЕС на Съвета",
    "cs": "podle čl. 5 odst. 2 směrnice Evropského parlamentu a Rady 2011/83/EU",
    "da": "efter artikel 5, stk. 2, i Europa-Parlamentets og Rådets direktiv 2011/83/EU",
    "de": "nach Artikel 5 Absatz 2 der Richtlinie 2011/83/EU des Rates",
    "es": "según el artículo 5, apartado 2, de la Directiva 2011/83/UE",
    "et": "vastavalt nõukogu direktiivi 2011/83/EL artikli 5 lõikele 2",
    "fi": "neuvoston direktiivin 2011/83/EU 5 artiklan 2 kohdassa tarkoitettu",
    "ga": "faoi Airteagal 5(2) de Threoir 2011/83/AE",
    "hr": "u skladu s člankom 5. stavkom 2. Direktive 2011/83/EU",
    "hu": "a 2011/83/EU európai parlamenti és tanácsi irányelv 5. cikk (2) bekezdésében",
    "lt": "pagal Direktyvos 2011/83/ES 5 straipsnio 2 dalį",
    "lv": "saskaņā ar direktīvas 2011/83/ES 5. panta 2. punktu",
    "mt": "skont l-Artikolu 5(2) tad-Direttiva 2011/83/UE",
    "nl": "bedoeld in artikel 5, lid 2, van richtlijn nr. 2011/83/EU",
    "pl": "o którym mowa w art. 5 ust. 2 dyrektywy Parlamentu Europejskiego i Rady 2011/83/UE",
    "pt": "nos termos do n.º 2 do artigo 5.º da Diretiva n.º 2011/83/UE",
    "ro": "potrivit art. 5 alin. (2) din Directiva 2011/83/UE",
    "sk": "podľa čl. 5 ods. 2 smernice Európskeho parlamentu a Rady 2011/83/EÚ",
    "sl": "v skladu s členom 5(2) Direktive 2011/83/EU",
    "sv": "enligt artikel 5.2 i Europaparlamentets och rådets direktiv 2011/83/EU",
}


def list_links(text, code):
    mentions = link_text_citations(text, get_supported_language(code))
    return [link for mention in mentions for link in mention.links]


@pytest.mark.parametrize(("code", "text"), PARAGRAPH_CITATIONS.items())
def test_paragraph_of_directive(code, text):
    (link,) = list_links(text, code)
    assert (link.key, link.article) == (DIRECTIVE, "5")
    assert [(part.paragraph, part.point) for part in link.parts] == [("2", "")]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Artikel 5 bis 7 der Delegierten Verordnung (EU) Nr. 575/2013", [f"{REGULATION} {n}" for n in "567"]),
        ("de", "nach Artikel 4, Richtlinie 2011/83/EU bleibt unberührt", [DIRECTIVE]),
        ("de", "nach der Richtlinie 2011/83/EU, § 5", [DIRECTIVE]),
        ("cs", "podle směrnice č. 3/2020", []),
        ("da", "artikel 5 i forordning (EU) nr. 575/2013", [f"{REGULATION} 5"]),
        ("es", "los artículos 5 y 6 del Reglamento (UE) n.º 575/2013", [f"{REGULATION} 5", f"{REGULATION} 6"]),
        ("es", "el Reglamento 2/2011 de la carrera judicial", []),
        ("fi", "asetuksen (EU) N:o 575/2013 4 a, 5–7 ja 9 artiklassa", [f"{REGULATION} {n}" for n in ("4A", *"5679")]),
        ("fi", "direktiivi kuluttajan oikeuksista (2011/83/EU)", [DIRECTIVE]),
        ("fi", "5 artiklassa direktiivin 2011/83/EU mukaisesti", [DIRECTIVE]),
        ("fi", "asetuksen 575/2013 mukaan", []),
        ("hu", "a 2004/8/EK és az (EU) 2019/944 irányelv", ["32004L0008", "32019L0944"]),
        ("hu", "az 575/2013/EU rendelet 4. cikk (1) bekezdése és 6. cikke", [f"{REGULATION} 4", f"{REGULATION} 6"]),
        ("lv", "regula Nr. 575/2013, ar ko atceļ direktīvu 2011/83/ES 3. pants", [REGULATION, DIRECTIVE]),
        ("lv", "direktīvas 2011/83/ES par tiesībām un šā likuma 3. pants", [DIRECTIVE]),
        ("nl", "artikel 5, derde lid, onderdeel a, van Verordening (EU) nr. 575/2013", [f"{REGULATION} 5"]),
        ("pl", "w art. 5 ust. 1, w dyrektywie 2011/83/UE", [DIRECTIVE]),
        ("ro", "Regulamentul (UE) nr. 1.305/2013 și Directiva (UE) 2016/1.629", ["32013R1305", "32016L1629"]),
        ("sl", "na podlagi 5. in 6. člena Direktive 2011/83/EU", [f"{DIRECTIVE} 5", f"{DIRECTIVE} 6"]),
        ("sv", "artikel 5.1 c i förordning (EU) nr 575/2013", [f"{REGULATION} 5"]),
    ],
)
def test_lists_and_boundaries(code, text, expected):
    assert [f"{link.key} {link.article or ''}".strip() for link in list_links(text, code)] == expected


@pytest.mark.parametrize(
    ("code", "text", "expected_forms"),
    [
        ("de", "Die Frist nach § 5 Absatz 1 beginnt", ["bare"]),
        ("de", "Die Frist nach § 5 Absatz 1 XYZG beginnt", []),
        ("cs", "podle § 5 odst. 1 stavebního zákona", []),
        ("cs", "podle § 5 tohoto zákona", ["self"]),
        ("fi", "rikoslain 5 §:ssä", []),
        ("lt", "šio įstatymo 5 straipsnyje", ["self"]),
        ("lv", "saskaņā ar 2. 1 pantu", []),
        ("lt", "Civilinio kodekso 5 straipsnyje", []),
    ],
)
def test_article_of_unparsed_act_is_not_internal(code, text, expected_forms):
    assert [citation.form for citation in find_citations(text, get_supported_language(code))] == expected_forms
