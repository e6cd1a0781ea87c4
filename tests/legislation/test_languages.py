"""Each language reads an invented directive, and its data files are valid."""

import datetime
import re
import subprocess
import sys

import pytest
from msgspec import ValidationError, convert

from legislation.jurisdiction import load_jurisdictions
from legislation.language import load_languages
from legislation.language_schema import StructureSchema

# Each row has a title with the date 26 June 2013, the enacting formula, an article heading and a sentence.
DIRECTIVES = {
    "bg": "ДИРЕКТИВА 2013/999/ЕС НА ЕВРОПЕЙСКИЯ ПАРЛАМЕНТ И НА СЪВЕТА от 26 юни 2013 година|ЕВРОПЕЙСКИЯТ ПАРЛАМЕНТ И СЪВЕТЪТ,|Член {}|Държавите членки гарантират, че водата във всички чешми е чиста.",
    "cs": "SMĚRNICE EVROPSKÉHO PARLAMENTU A RADY 2013/999/EU ze dne 26. června 2013|EVROPSKÝ PARLAMENT A RADA EVROPSKÉ UNIE,|Článek {}|Členské státy zajistí, aby voda ve všech kašnách byla čistá.",
    "da": "EUROPA-PARLAMENTETS OG RÅDETS DIREKTIV 2013/999/EU af 26. juni 2013|EUROPA-PARLAMENTET OG RÅDET FOR DEN EUROPÆISKE UNION HAR|Artikel {}|Medlemsstaterne sørger for, at vandet i alle springvand er rent og undersøges af ejeren.",
    "de": "RICHTLINIE 2013/999/EU DES EUROPÄISCHEN PARLAMENTS UND DES RATES vom 26. Juni 2013|DAS EUROPÄISCHE PARLAMENT UND DER RAT DER EUROPÄISCHEN UNION —|Artikel {}|Die Mitgliedstaaten stellen sicher, dass das Wasser aller Brunnen sauber ist.",
    "el": "ΟΔΗΓΙΑ 2013/999/ΕΕ ΤΟΥ ΣΥΜΒΟΥΛΙΟΥ της 26ης Ιουνίου 2013|ΤΟ ΣΥΜΒΟΥΛΙΟ ΤΗΣ ΕΥΡΩΠΑΪΚΗΣ ΕΝΩΣΗΣ,|Άρθρο {}|Τα κράτη μέλη διασφαλίζουν ότι το νερό των κρηνών είναι καθαρό.",
    "en": "DIRECTIVE 2013/999/EU OF THE COUNCIL of 26 June 2013|THE COUNCIL OF THE EUROPEAN UNION,|Article {}|Member States shall ensure that the water of all fountains is clean.",
    "es": "DIRECTIVA 2013/999/UE DEL PARLAMENTO EUROPEO Y DEL CONSEJO de 26 de junio de 2013|EL PARLAMENTO EUROPEO Y EL CONSEJO DE LA UNIÓN EUROPEA,|Artículo {}|Los Estados miembros velarán por que el agua de las fuentes esté limpia.",
    "et": "EUROOPA PARLAMENDI JA NÕUKOGU DIREKTIIV 2013/999/EL, 26. juuni 2013|EUROOPA PARLAMENT JA EUROOPA LIIDU NÕUKOGU,|Artikkel {}|Liikmesriigid tagavad, et kõigi purskkaevude vesi on puhas.",
    "fi": "EUROOPAN PARLAMENTIN JA NEUVOSTON DIREKTIIVI 2013/999/EU, annettu 26 päivänä kesäkuuta 2013|EUROOPAN PARLAMENTTI JA EUROOPAN UNIONIN NEUVOSTO, jotka|{} artikla|Jäsenvaltioiden on varmistettava, että suihkulähteiden vesi on puhdasta.",
    "fr": "DIRECTIVE 2013/999/UE DU CONSEIL du 26 juin 2013|LE CONSEIL DE L’UNION EUROPÉENNE,|Article {}|Les États membres veillent à ce que l’eau des fontaines soit propre.",
    "ga": "TREOIR 2013/999/AE Ó PHARLAIMINT NA hEORPA AGUS ÓN gCOMHAIRLE an 26 Meitheamh 2013|TÁ PARLAIMINT NA hEORPA AGUS COMHAIRLE AN AONTAIS EORPAIGH,|Airteagal {}|Áiritheoidh na Ballstáit go mbeidh an t-uisce i ngach scairdeán glan.",
    "hr": "DIREKTIVA 2013/999/EU EUROPSKOG PARLAMENTA I VIJEĆA od 26. lipnja 2013.|EUROPSKI PARLAMENT I VIJEĆE EUROPSKE UNIJE,|Članak {}.|Države članice osiguravaju da je voda u svim zdencima čista tijekom cijele godine.",
    "hu": "AZ EURÓPAI PARLAMENT ÉS A TANÁCS 2013/999/EU IRÁNYELVE (2013. június 26.)|AZ EURÓPAI PARLAMENT ÉS AZ EURÓPAI UNIÓ TANÁCSA,|{}. cikk|A tagállamok biztosítják, hogy a kutak vize tiszta legyen.",
    "it": "DIRETTIVA 2013/999/UE DEL CONSIGLIO del 26 giugno 2013|IL CONSIGLIO DELL’UNIONE EUROPEA,|Articolo {}|Gli Stati membri provvedono affinché l’acqua delle fontane sia pulita.",
    "lt": "EUROPOS PARLAMENTO IR TARYBOS DIREKTYVA 2013/999/ES 2013 m. birželio 26 d.|EUROPOS PARLAMENTAS IR EUROPOS SĄJUNGOS TARYBA,|{} straipsnis|Valstybės narės užtikrina, kad visų fontanų vanduo būtų švarus.",
    "lv": "EIROPAS PARLAMENTA UN PADOMES DIREKTĪVA 2013/999/ES (2013. gada 26. jūnijs)|EIROPAS PARLAMENTS UN EIROPAS SAVIENĪBAS PADOME,|{}. pants|Dalībvalstis nodrošina, ka ūdens visās strūklakās ir tīrs.",
    "mt": "DIRETTIVA 2013/999/UE TAL-PARLAMENT EWROPEW U TAL-KUNSILL tas-26 ta’ Ġunju 2013|IL-PARLAMENT EWROPEW U L-KUNSILL TAL-UNJONI EWROPEA,|Artikolu {}|L-Istati Membri għandhom jiżguraw li l-ilma tal-funtani kollha jkun nadif.",
    "nl": "RICHTLIJN 2013/999/EU VAN HET EUROPEES PARLEMENT EN DE RAAD van 26 juni 2013|HET EUROPEES PARLEMENT EN DE RAAD VAN DE EUROPESE UNIE,|Artikel {}|De lidstaten zorgen ervoor dat het water van alle fonteinen schoon is.",
    "pl": "DYREKTYWA PARLAMENTU EUROPEJSKIEGO I RADY 2013/999/UE z dnia 26 czerwca 2013 r.|PARLAMENT EUROPEJSKI I RADA UNII EUROPEJSKIEJ,|Artykuł {}|Państwa członkowskie zapewniają, aby woda we wszystkich fontannach była czysta.",
    "pt": "DIRETIVA 2013/999/UE DO PARLAMENTO EUROPEU E DO CONSELHO de 26 de junho de 2013|O PARLAMENTO EUROPEU E O CONSELHO DA UNIÃO EUROPEIA,|Artigo {}.º|Os Estados-Membros asseguram que a água das fontes não está poluída.",
    "ro": "DIRECTIVA 2013/999/UE A PARLAMENTULUI EUROPEAN ȘI A CONSILIULUI din 26 iunie 2013|PARLAMENTUL EUROPEAN ȘI CONSILIUL UNIUNII EUROPENE,|Articolul {}|Statele membre se asigură că apa din toate fântânile este curată.",
    "sk": "SMERNICA EURÓPSKEHO PARLAMENTU A RADY 2013/999/EÚ z 26. júna 2013|EURÓPSKY PARLAMENT A RADA EURÓPSKEJ ÚNIE,|Článok {}|Členské štáty zabezpečia, aby bola voda vo všetkých fontánach čistá.",
    "sl": "DIREKTIVA 2013/999/EU EVROPSKEGA PARLAMENTA IN SVETA z dne 26. junija 2013|EVROPSKI PARLAMENT IN SVET EVROPSKE UNIJE STA –|Člen {}|Države članice zagotovijo, da je voda v vseh vodnjakih čista.",
    "sv": "EUROPAPARLAMENTETS OCH RÅDETS DIREKTIV 2013/999/EU av den 26 juni 2013|EUROPAPARLAMENTET OCH EUROPEISKA UNIONENS RÅD HAR ANTAGIT|Artikel {}|Medlemsstaterna ska se till att vattnet i alla fontäner är rent.",
}  # fmt: skip


@pytest.mark.parametrize("code", load_languages())
def test_language_reads_directive(code, read_text_acts):
    title, formula, heading, sentence = DIRECTIVES[code].split("|")
    first, second = {"bg": "аб", "el": "αβ"}.get(code, "ab")
    lines = [title, formula, f"(1) {sentence}", heading.format(1), f"1. {sentence}", f"2. {sentence[:-1]}:"]
    lines += [f"{first}) {sentence}", f"{second}) {sentence}", heading.format(2), sentence]
    (act,) = read_text_acts("\n".join(lines))
    assert act.language == code
    assert act.key == "32013L0999"
    assert act.date == datetime.date(2013, 6, 26)
    expected_labels = ["1", "1.1", "1.2", f"1.2({first})", f"1.2({second})", "2"]
    assert [p.label for p in act.provisions if p.address[0][0] == "article"] == expected_labels
    assert [p.label for p in act.provisions if p.kind == "recital"] == ["1"]


@pytest.mark.parametrize("code", load_jurisdictions())
def test_jurisdiction_file_is_valid(code):
    jurisdiction = load_jurisdictions()[code]
    assert set(jurisdiction.languages) <= set(load_languages())
    assert re.fullmatch("[A-Z]{3}", jurisdiction.authority_code)
    assert not jurisdiction.keyword_pattern or not re.search(jurisdiction.keyword_pattern, "")
    assert all("label" in re.compile(pattern).groupindex for pattern in jurisdiction.paragraph_patterns)


@pytest.mark.parametrize("change", [{"artcle": "§"}, {"headings": ["§ 5"]}, {"lettered": False}])
def test_schema_rejects_invalid_structure(change):
    with pytest.raises(ValidationError):
        convert(load_languages()["de"].structure | change, StructureSchema)


def test_reading_loads_only_its_own_language():
    script = """
import sys
from pathlib import Path
from legislation.reader.acts import read_acts
paths = []
sys.addaudithook(lambda event, args: event == "open" and paths.append(str(args[0])))
read_acts(b"Article 1\\nThe owner of a fountain shall test its water every month.", "act.txt")
print(*(Path(path).parent.name for path in paths if path.endswith("grammar.toml")))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["en"]
