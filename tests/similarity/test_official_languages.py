"""The words of correlation tables in each official language."""

from dataclasses import replace

import pytest

from legislation.language import get_supported_language, load_languages
from legislation.reader.acts import read_acts
from similarity.exemptions import find_exemption_reason
from similarity.flags.cues import find_cues
from similarity.flags.provision_classes import classify_provision
from similarity.quantities import extract_quantities
from similarity.scorer import Scorer
from similarity.stems import extract_stems

# "Member States may", "not", a time limit with its number of months, and the start of the last article but one.
PHRASES = {
    "bg": ("Държавите членки могат", "не", "двадесет и четири месеца", 24, "Настоящата директива влиза в сила"),
    "cs": ("Členské státy mohou", "nesmí", "osmnácti měsíců", 18, "Tato směrnice vstupuje v platnost"),
    "da": ("Medlemsstaterne kan", "ikke", "fireogtyve måneder", 24, "Dette direktiv træder i kraft"),
    "de": ("Die Mitgliedstaaten können", "nicht", "sechsunddreißig Monaten", 36, "Diese Richtlinie tritt heute in Kraft"),
    "es": ("Los Estados miembros podrán", "no", "treinta y seis meses", 36, "La presente Directiva entrará en vigor"),
    "et": ("Liikmesriigid võivad", "ei", "kaheteistkümne kuu", 12, "Käesolev direktiiv jõustub"),
    "fi": ("Jäsenvaltiot voivat", "ei", "kahdenkymmenenneljän kuukauden", 24, "Tämä direktiivi tulee voimaan"),
    "ga": ("Féadfaidh na Ballstáit", "ní", "trí bliana", 36, "Tiocfaidh an Treoir seo i bhfeidhm"),
    "hr": ("Države članice mogu", "ne", "dvije godine", 24, "Ova Direktiva stupa na snagu"),
    "hu": ("A tagállamok előírhatják", "nem", "tizennyolc hónapon", 18, "Ez az irányelv ma lép hatályba"),
    "lt": ("Valstybės narės gali", "negali", "šešis mėnesius", 6, "Ši direktyva įsigalioja"),
    "lv": ("Dalībvalstis var", "nav", "sešu mēnešu", 6, "Šī direktīva stājas spēkā"),
    "mt": ("L-Istati Membri jistgħu", "ma", "tmintax-il xahar", 18, "Din id-Direttiva għandha tidħol fis-seħħ"),
    "nl": ("De lidstaten kunnen", "niet", "vierentwintig maanden", 24, "Deze richtlijn treedt in werking"),
    "pl": ("Państwa członkowskie mogą", "nie", "trzech lat", 36, "Niniejsza dyrektywa wchodzi w życie"),
    "pt": ("Os Estados-Membros podem", "não", "vinte e quatro meses", 24, "A presente diretiva entra em vigor"),
    "ro": ("Statele membre pot", "nu", "douăzeci și patru de luni", 24, "Prezenta directivă intră în vigoare"),
    "sk": ("Členské štáty môžu", "nesmie", "šiestich mesiacov", 6, "Táto smernica nadobúda účinnosť"),
    "sl": ("Države članice lahko", "ne", "štiriindvajsetih mesecih", 24, "Ta direktiva začne veljati"),
    "sv": ("Medlemsstaterna får", "inte", "tjugofyra månader", 24, "Detta direktiv träder i kraft"),
}  # fmt: skip


@pytest.mark.parametrize("code", PHRASES)
def test_phrases(code):
    language = load_languages()[code]
    option, negation, time_limit, month_count, commencement = PHRASES[code]
    assert classify_provision(f"{option} xyz.", language) == "option"
    assert [cue.kind for cue in find_cues(negation, language)] == ["negation"]
    assert [(item.value, item.unit) for item in extract_quantities(time_limit, language)] == [(month_count, "month")]
    assert find_exemption_reason(f"{commencement}.", language) == "entry into force"
    assert find_exemption_reason(f"{commencement}. {option} xyz.", language) is None


@pytest.mark.parametrize(("code", "text"), [("es", "antes del 26 de junio de 2013"), ("de", "bis zum 26. Juni 2013")])
def test_date_is_one_time_limit(code, text):
    assert [item.unit for item in extract_quantities(text, get_supported_language(code))] == ["date"]


def test_inflected_forms_share_stem_without_stemmer():
    assert len(set(extract_stems("smernica smernice smernicou", get_supported_language("sk")))) == 1


@pytest.mark.parametrize(
    ("method", "codes", "unsupported_name"),
    [
        ("aligned", ("en", "mt"), "Maltese"),
        ("aligned", ("ga", "en"), "Irish"),
        ("aligned-semantic", ("mt", "mt"), "Maltese"),
        ("aligned", ("mt", "mt"), None),
        ("aligned", ("en", "lv"), None),
    ],
)
def test_encoder_coverage(method, codes, unsupported_name):
    (act,) = read_acts(b"Number 90 of 2020\nThings Act 2020\n1. It applies.", "act.txt")
    reason = Scorer(method).find_incompatibility(*(replace(act, language=code) for code in codes))
    assert f"does not support {unsupported_name}" in reason if unsupported_name else reason is None
