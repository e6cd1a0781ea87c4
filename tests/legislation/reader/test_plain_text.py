import pytest

from legislation.reader.acts import read_acts

DIRECTIVE = "DIRECTIVE (EU) 2031/{} OF THE COUNCIL\non kites\nHaving regard to the Treaty,\nArticle 1\nKites may fly.\n"
ITALIAN = "LEGGE 1 maggio 2031, n. {}\nAquiloni.\nIL PRESIDENTE DELLA REPUBBLICA\nArt. 1\nGli aquiloni volano.\n"
FRENCH = "Loi du 2 mai 2031 sur les cerfs-volants.\nArt. 1er.\nLe vent est libre.\n"
IRISH = "S.I. No. {}/2031\nKites Regulations 2031\nI, A KITE, Minister for Air, make these regulations:\n1. Kites may fly.\n"
SIGNATURE = "Done at Rome, 1 May 2031.\n"


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (DIRECTIVE.format(1) + SIGNATURE + DIRECTIVE.format(2), ["32031L0001", "32031L0002"]),
        (ITALIAN.format(1) + ITALIAN.format(2), ["it/legge/2031/1", "it/legge/2031/2"]),
        (IRISH.format(1) + IRISH.format(2), ["ie/si/2031/1", "ie/si/2031/2"]),
        (DIRECTIVE.format(1) + SIGNATURE + "ANNEX\n" + DIRECTIVE.format(2), ["32031L0001"]),
        (DIRECTIVE.format(1) + "It reads:\n“" + DIRECTIVE.format(2) + "”", ["32031L0001"]),
        (DIRECTIVE.format(1) + "Directive 2031/2/EU is repealed.\nArticle 2\nThe end.", ["32031L0001"]),
    ],
)
def test_splits_appended_acts_but_not_reprinted_or_cited_acts(text, keys):
    assert [act.key for act in read_acts(text.encode(), "acts.txt")] == keys


@pytest.mark.parametrize(
    ("text", "running_header"),
    [
        (DIRECTIVE.format(1), "4.5.2031 EN Official Journal of the European Union L 99/2"),
        (DIRECTIVE.format(1), "L 99/2 Official Journal of the European Communities 4. 5. 31"),
        (ITALIAN.format(1), "— 2 —\n3-5-2031 GAZZETTA UFFICIALE DELLA REPUBBLICA ITALIANA Serie generale - n. 99"),
        (FRENCH, "JOURNAL OFFICIEL du Grand-Duché de Luxembourg MÉMORIAL A - 99 du 4 mai 2031\nA 99 - 2"),
        (IRISH.format(1), "2 [1]"),
    ],
)
def test_removes_running_header_from_sentence(text, running_header):
    start, _, last_word = text.rpartition(" ")
    (act,) = read_acts(f"{start}\n{running_header}\n{last_word}".encode(), "act.txt")
    assert act.provisions == read_acts(text.encode(), "act.txt")[0].provisions
    assert act.coverage.share_kept == 1


def test_finds_regulations_in_text_without_line_breaks():
    text = (
        IRISH.format(1) + "Duty to land.\n2. (1) Kites shall land.\n(2) Strings shall hold.\nFees.\n3. No fee is due."
    )
    (act,) = read_acts(text.replace("\n", " ").encode(), "act.txt")
    articles = [(p.label, p.heading) for p in act.provisions if p.kind == "article"]
    assert articles == [("1", ""), ("2", "Duty to land."), ("3", "Fees.")]
