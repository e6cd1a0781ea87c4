"""The numbering, state and identity of invented national acts."""

import pytest

from legislation.errors import InputError

SENTENCES = {
    "bg": "Собственикът на чешмата изследва водата всеки месец и пази резултатите.",
    "cs": "Vlastník kašny je povinen každý měsíc zkoušet vodu a výsledky uchovávat.",
    "da": "Ejeren af et springvand skal undersøge vandet hver måned og opbevare resultaterne.",
    "de": "Der Eigentümer eines Brunnens muss das Wasser jeden Monat untersuchen.",
    "el": "Ο ιδιοκτήτης της κρήνης ελέγχει το νερό κάθε μήνα.",
    "en": "The owner of a fountain shall test its water every month.",
    "es": "El titular de una fuente deberá analizar el agua cada mes.",
    "et": "Purskkaevu omanik on kohustatud vett iga kuu kontrollima.",
    "fi": "Suihkulähteen omistajan on tutkittava vesi joka kuukausi.",
    "fr": "Le propriétaire d’une fontaine analyse son eau chaque mois.",
    "hu": "A kút tulajdonosa havonta köteles megvizsgálni a vizet.",
    "lv": "Strūklakas īpašnieks katru mēnesi pārbauda ūdeni un glabā rezultātus.",
    "nl": "De eigenaar van een fontein onderzoekt het water elke maand.",
    "pl": "Właściciel fontanny jest obowiązany badać wodę co miesiąc.",
    "pt": "O proprietário de uma fonte deve analisar a água todos os meses.",
    "ro": "Proprietarul unei fântâni analizează apa în fiecare lună.",
    "sl": "Lastnik vodnjaka mora vsak mesec pregledati vodo in hraniti rezultate.",
    "sv": "Ägaren till en fontän ska undersöka vattnet varje månad.",
}


def format_act(language, layout):
    """Return `layout` with a line break for each "|" and a sentence for each "~"."""
    return layout.replace("|", "\n").replace("~", SENTENCES[language])


@pytest.mark.parametrize(
    ("language", "layout", "expected_names"),
    [
        ("bg", "Чл. 1. ~|Чл. 1а. ~|Чл. 2. ~|ДОПЪЛНИТЕЛНИ РАЗПОРЕДБИ|§ 1. ~|§ 2. ~|§ 3. ~", "1 1А 2"),
        ("cs", "Čl. I|~|„§ 1|~|§ 2|~“|Čl. II|~", "I II"),
        ("da", "§ 1. ~|§ 1 a. ~|§ 2. ~", "1 1A 2"),
        ("de", "§ 1 Zweck|~ Es gilt|§ 2 des Gesetzes.|§ 1a Pflichten|~|§ 2|~", "1 1A 2"),
        ("de", "Artikel 1|§ 1 Zweck|~|§ 2 Pflichten|~|§ 3|~|Artikel 2|~", "1 2"),
        ("de", "§ 1|~ Es folgt:|„§ 2|~|§ 3|~“|§ 2|~", "1 2"),
        ("es", "Artículo 1.|~|Artículo 1 bis.|~|Artículo 2.|~|Disposición final primera.|~", "1 1BIS 2"),
        ("es", "Artículo primero.|~|Artículo segundo.|~", "1 2"),
        ("es", "Artículo único.|~", "1"),
        ("et", "§ 1. Eesmärk|~|§ 1¹. Kohustus|~|§ 2. Jõustumine|~", "1 1-1 2"),
        ("fi", "1 luku|1 §|~|2 §|~|2 luku|3 §|~|3 a §|~", "1 2 3 3A"),
        ("hu", "1. § (1) ~|(2) ~|1/A. § ~|2. § ~", "1 1A 2"),
        ("lv", "1. pants. Mērķis|~|1.¹ pants. Pienākumi|~|2.pants. Sods|~", "1 1-1 2"),
        ("nl", "Artikel 1:1|~|Artikel 1:1a|~|Artikel 2:1 Plichten|~", "1:1 1:1A 2:1"),
        ("pl", "Art. 1. § 1. ~|§ 2. ~|Art. 2. ~", "1 2"),
        ("pl", "§ 1. ~|§ 2. ~", "1 2"),
        ("pt", "Artigo 1.º|~|Artigo 1.º-A|~|Artigo 2.o|~", "1 1A 2"),
        ("ro", "Art. 1. - ~|Art. 1^1. - ~|Art. 2. - ~", "1 1-1 2"),
        ("sl", "1. člen|~|1.a člen|~|2. člen|~", "1 1A 2"),
        ("sv", "1 kap. Syfte|1 § ~|2 § ~|2 kap. Tillsyn|1 § ~|1 a § ~|2 a kap. Straff|1 § ~", "1:1 1:2 2:1 2:1A 2A:1"),
    ],
)
def test_finds_articles(language, layout, expected_names, read_text_acts):
    (act,) = read_text_acts(format_act(language, layout))
    assert act.language == language
    assert [p.address[0][1] for p in act.provisions if p.kind == "article"] == expected_names.split()


@pytest.mark.parametrize(
    ("language", "state", "layout"),
    [
        ("de", "AT", "Brunnengesetz|§ 1. (1) ~|(2) ~|Sanction|§ 2. ~"),
        ("et", "EE", "§ 1. Eesmärk|(1) ~|(2) ~|§ 2. Sanction|~"),
        ("pt", "PT", "Artigo 1.º - Objeto|1 - ~|2 - ~|Artigo 2.º|Sanction|~"),
        ("sl", "SI", "1. člen|(vsebina)|(1) ~|(2) ~|2. člen|(Sanction)|~"),
    ],
)
def test_finds_paragraphs_and_headings_in_style_of_state(language, state, layout, read_text_acts):
    (act,) = read_text_acts(format_act(language, layout), jurisdiction=state)
    assert [p.label for p in act.provisions if p.address[0][0] == "article"] == ["1", "1.1", "1.2", "2"]
    assert act.provisions[-1].heading == "Sanction"


def test_danish_first_paragraph_has_no_number(read_text_acts):
    (act,) = read_text_acts(format_act("da", "§ 1. ~|Stk. 2. ~|Ikrafttræden|§ 2. Loven træder i kraft straks."))
    assert [p.label for p in act.provisions if p.address[0][0] == "article"] == ["1", "1.1", "1.2", "2"]
    assert act.provisions[-1].heading == "Ikrafttræden"


@pytest.mark.parametrize(
    ("language", "layout", "expected_state"),
    [
        ("fr", "Loi du 2 mai 2031 sur les fontaines|Art. 1er. ~", None),
        ("fr", "Loi du 2 mai 2031 sur les fontaines|Nous Untel, Grand-Duc de Luxembourg,|Art. 1er. ~", "LU"),
        ("fr", "---|country: be|---|# Loi du 2 mai 2031 sur les fontaines|Art. 1er. ~", "BE"),
        ("el", "Άρθρο 1|~", None),
        ("el", "Η Βουλή των Αντιπροσώπων ψηφίζει ως ακολούθως:|1. ~|2.-(1) ~", "CY"),
        ("en", "Article 1|~", None),
        ("en", "LAWS OF MALTA|1. ~|2. ~", "MT"),
        ("de", "§ 1|~", None),
        ("de", "Der Nationalrat hat beschlossen:|§ 1. ~", "AT"),
        ("sv", "I enlighet med riksdagens beslut föreskrivs:|1 §|~", "FI"),
        ("sv", "Lag (2031:5) om fontäner|1 § ~", "SE"),
        ("es", "Normas sobre fuentes|La Directiva 2013/999/UE exige agua limpia.|Artículo 1.|~", None),
        ("cs", "Pravidla pro kašny|§ 1|~|Směrnice Rady 2013/999/EU o kašnách.", None),
    ],
)
def test_detects_state_only_from_evidence(language, layout, expected_state, read_text_acts):
    (act,) = read_text_acts(format_act(language, layout))
    assert act.jurisdiction == expected_state
    assert expected_state or act.key.startswith("local/")


def test_takes_key_from_metadata(read_text_acts):
    (act,) = read_text_acts(format_act("cs", "---|eli: /eli/cz/sb/2031/5|---|§ 1|~"))
    assert act.key == "cz/sb/2031/5"
    assert act.iri == "https://e-sbirka.gov.cz/eli/cz/sb/2031/5"


def test_accepts_key_of_any_type(read_text_acts):
    (act,) = read_text_acts(format_act("hu", "1. § ~"), key="hu/torveny/2031/5")
    assert act.jurisdiction == "HU"
    assert act.iri == "https://w3id.org/nomokg/id/act/hu/torveny/2031/5"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Статья 1\nСобственник фонтана обязан проверять воду каждый месяц и хранить результаты пять лет.", "Russian"),
        ("Madde 1\nÇeşmenin sahibi suyu her ay test etmek ve sonuçları beş yıl saklamak zorundadır.", "Turkish"),
    ],
)
def test_names_unsupported_language(text, name, read_text_acts):
    with pytest.raises(InputError, match=f"the text is in {name}, which is not an official language"):
        read_text_acts(text)
