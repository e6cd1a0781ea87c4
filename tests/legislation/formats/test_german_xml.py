"""Tests of the reader for gesetze-im-internet XML. The act is invented."""

import pytest

from legislation.errors import InputError
from legislation.model import Act
from legislation.reader.acts import read_acts

DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE dokumente SYSTEM "gii-norm.dtd">
<dokumente builddate="20250102030405"><norm><metadaten><jurabk>LtG 2024</jurabk><amtabk>LtG</amtabk>
<ausfertigung-datum>2024-05-03</ausfertigung-datum>
<fundstelle><periodikum>BGBl I</periodikum><zitstelle>{reference}</zitstelle></fundstelle>
<kurzue>Leuchtturmgesetz</kurzue><langue>Gesetz über Leuchttürme<FnR ID="F1"/></langue>
<standangabe><standkommentar>{status}</standkommentar></standangabe></metadaten>
<textdaten><text><Footnotes><Footnote ID="F1">Eine Fußnote.</Footnote></Footnotes></text>
<fussnoten><Content><P>(+++ Textnachweis +++)</P></Content></fussnoten></textdaten></norm>
<norm><metadaten><enbez>§ 1</enbez><titel>Zweck</titel></metadaten><textdaten><text><Content>
<P>(1) Es gilt für<DL><DT>1.</DT><DD><LA>Türme und</LA></DD><DT>2.</DT><DD><LA>Feuer.</LA></DD></DL></P>
<P>(2) Es gilt an Land.</P></Content></text></textdaten></norm>
<norm><metadaten><enbez>§ 1a</enbez></metadaten><textdaten><text><Content><P>Ende.</P></Content>
</text></textdaten></norm>
<norm><metadaten><enbez>(XXXX) §§ 2 bis 4</enbez><titel>(weggefallen)</titel></metadaten></norm>
</dokumente>"""


def read_act(reference: str = "2024, Nr. 50", status: str = "") -> Act:
    return read_acts(DOCUMENT.format(reference=reference, status=status).encode(), "ltg.xml")[0]


def test_provisions() -> None:
    act = read_act()
    texts = {provision.address: provision.text for provision in act.provisions}
    assert act.title == "Gesetz über Leuchttürme (Leuchtturmgesetz - LtG)"
    assert texts[("article", "1"), ("paragraph", "1"), ("point", "2")] == "Feuer."
    assert texts[(("article", "1A"),)] == "Ende."
    assert texts[(("note", "1"),)] == "Eine Fußnote."
    assert "Textnachweis" not in " ".join(texts.values())


@pytest.mark.parametrize(
    ("reference", "status", "key", "iri"),
    [
        ("2024, Nr. 50", "", "de/bgbl/2024/50", "https://www.recht.bund.de/eli/bund/bgbl-1/2024/50"),
        ("2024, Nr. 50, 7", "", "de/bgbl/2024/50/7", "https://w3id.org/nomokg/id/act/de/bgbl/2024/50/7"),
        (
            "2010, 500 (612)",
            "Ersetzt G v. 1.1.1990",
            "de/bgbl/2010/500",
            "https://w3id.org/nomokg/id/act/de/bgbl/2010/500",
        ),
        (
            "2010, 500",
            "Zuletzt geändert durch Art. 1 G v. 1.1.2020",
            "de/bgbl/2010/500@2025-01-02",
            "https://w3id.org/nomokg/id/act/de/bgbl/2010/500/2025-01-02",
        ),
    ],
)
def test_identity(reference: str, status: str, key: str, iri: str) -> None:
    act = read_act(reference, status)
    assert act.key == key
    assert act.iri == iri


def test_document_without_norm() -> None:
    with pytest.raises(InputError, match="no norm element"):
        read_acts(b"<dokumente></dokumente>", "empty.xml")
