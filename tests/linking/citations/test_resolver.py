"""Citations in the context of their act, and the relations that they state."""

import pytest

from legislation.language import get_supported_language
from legislation.model import Act, Provision
from linking.citations.headings import find_declaring_headings, format_heading_warnings
from linking.citations.resolver import link_act_citations, link_text_citations

CITING_ACTS = {"el": ("GR", "law", "gr/law/2020/1"), "en": ("IE", "act", "ie/act/2020/1"), "fr": ("LU", "loi", "lu/loi/2020-01-01")}  # fmt: skip


def create_act(language, *texts, title="", heading=""):
    jurisdiction, kind, key = CITING_ACTS[language]
    articles = [
        Provision((("article", str(number)),), str(number), heading * (number == 1), text)
        for number, text in enumerate(texts, 1)
    ]
    provisions = (Provision((("title", "1"),), text=title), *articles)
    return Act("urn:x:own", key, title, language, jurisdiction, kind, None, provisions)


def format_links(mentions):
    return " ".join(
        f"{link.key}{':' + link.article if link.article else ''}"
        + "".join(f"<{relation}{' by ' + agent_key if agent_key else ''}>" for relation, agent_key in link.relations)
        for mention in mentions
        for link in mention.links
    )


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("el", "Το άρθρο 5 του ν. 1000/1990 αντικαθίσταται ως εξής: «Ισχύει ο ν. 2000/1991.»", "gr/law/1990/1000:5<amends> gr/law/1991/2000"),
        ("el", "Μετά το άρθρο 5 του ν. 10/1990 προστίθεται νέο άρθρο ως εξής:", "gr/law/1990/10:5 gr/law/1990/10<amends>"),
        ("el", "Μετά την παρ. 2 του άρθρου 5 του ν. 10/1990 προστίθεται παράγραφος.", "gr/law/1990/10:5<amends>"),
        ("en", "After Article 5 of Directive 95/46/EC, the following is inserted:", "31995L0046:5 31995L0046<amends>"),
        ("fr", "Après l'article 5 de la loi du 22 juin 1963, il est inséré un article :", "lu/loi/1963-06-22:5 lu/loi/1963-06-22<amends>"),
        ("it", "Dopo l'articolo 5 della legge 7 agosto 1990, n. 241, è inserito il seguente:", "it/legge/1990/241:5 it/legge/1990/241<amends>"),
        ("el", "Το άρθρο 8 και η παρ. 2 του άρθρου 9 του ν. 10/1990 καταργούνται.", "gr/law/1990/10:8<repeals> gr/law/1990/10:9<amends>"),
        ("el", "το άρθρο 8 και οι παράγραφοι 2 και 3 του άρθρου 66ΚΖ του ν. 10/1990", "gr/law/1990/10:8 gr/law/1990/10:66ΚΖ"),
        ("en", "Article 3 and point (e) of Article 8(1) of Directive 2008/9/EC", "32008L0009:3 32008L0009:8"),
        ("el", "του άρθρου 4 και παρ. 2 άρθρου 5 ν. 10/1990", "gr/law/1990/10:4 gr/law/1990/10:5"),
        ("el", "Τα άρθρα 2 και 3 του π.δ. 10/1990 καταργούνται.", "gr/pd/1990/10:2<repeals> gr/pd/1990/10:3<repeals>"),
        ("el", "Η παρ. 2 του άρθρου 3 του ν. 1000/1990 καταργείται.", "gr/law/1990/1000:3<amends>"),
        ("el", "Ισχύει ο ν. 1000/1990, όπως τροποποιήθηκε με το ν. 2000/1991.", "gr/law/1990/1000<amends by gr/law/1991/2000> gr/law/1991/2000"),
        ("el", "Ισχύει ο ν. 1000/1990 και ιδίως το άρθρο 4 του ίδιου νόμου.", "gr/law/1990/1000 gr/law/1990/1000:4"),
        ("el", "Ισχύει το άρθρο 4 του ίδιου νόμου.", ""),
        ("el", "κατά το άρθρο 43 του Συντάγματος και το άρθρο 914 του Αστικού Κώδικα", "gr/constitution:43 gr/code/civil:914"),
        ("el", "τα άρθρα 1 και 2 του ν. 10/1990, όπως τροποποιήθηκαν με το ν. 20/1991", "gr/law/1990/10:1 gr/law/1990/10:2 gr/law/1990/10<amends by gr/law/1991/20> gr/law/1991/20"),
        ("el", "ο ν. 10/1990, όπως τροποποιήθηκε με το ν. 20/1970", "gr/law/1990/10 gr/law/1970/20"),
        ("el", "Έλεγχος του ν. 20/1991 - Τροποποίηση του ν. 10/1990", "gr/law/1991/20 gr/law/1990/10"),
        ("el", "Καταργούνται τα άρθρα 1 έως 3 του ν. 10/1990, με εξαίρεση την παρ. 3 του άρθρου 2.", "gr/law/1990/10:1<repeals> gr/law/1990/10:2<amends> gr/law/1990/10:3<repeals> gr/law/1990/10:2"),
        ("en", "Directive 95/46/EC is repealed.", "31995L0046<repeals>"),
        ("en", "Directive 95/46/EC applies. Article 4 of that Directive is replaced by the following:", "31995L0046 31995L0046:4<amends>"),
        ("en", "Directive 93/22/EEC (OJ L 141, p. 27). Directive as last amended by Directive 97/9/EC.", "31993L0022<amends by 31997L0009> 31997L0009"),
        ("en", "section 3 of the Finance Act 1997 (No. 22 of 1997)", "ie/act/1997/22:3"),
        ("fr", "L’article 4 de la loi modifiée du 5 avril 1993 est abrogé.", "lu/loi/1993-04-05:4<repeals>"),
        ("it", "l'articolo 2-bis del decreto legislativo 30 giugno 2003, n. 196", "it/dlgs/2003/196:2BIS"),
    ],
)  # fmt: skip
def test_links_citations_in_text_without_act(language, text, expected):
    assert format_links(link_text_citations(text, get_supported_language(language))) == expected


def test_resolves_short_name_to_defined_act():
    act = create_act(
        "en",
        "“the Act of 1993” means the Roads Act 1993 (No. 14 of 1993);",
        "Section 7 of the Act of 1993 is repealed. The Act of 1994 is repealed.",
    )
    assert format_links(link_act_citations(act)[-1]) == "ie/act/1993/14:7<repeals>"


def test_links_internal_reference_only_to_existing_provision():
    act = create_act("el", "Ορισμοί.", "Ισχύει το άρθρο 1 του παρόντος, όχι το άρθρο 9 του παρόντος.")
    (mention,) = link_act_citations(act)[-1]
    assert format_links([mention]) == "gr/law/2020/1:1"
    assert mention.links[0].method == "same-act"


@pytest.mark.parametrize("words", ["παρ. 2 εδάφιο α΄ του άρθρου 5", "παρ. 2 άρθρου 5"])
def test_attaches_paragraph_to_article_without_determiner(words):
    (mention,) = link_text_citations(f"κατά την {words} του ν. 10/1990", get_supported_language("el"))
    assert [part.paragraph for part in mention.links[0].parts] == ["2"]


def test_generates_iris_for_paragraphs_and_points():
    (mention,) = link_text_citations("Article 6(1)(a) of Regulation (EU) 2016/679", get_supported_language("en"))
    (part,) = mention.links[0].parts
    assert part[:2] == ("1", "a")
    assert part.iri.startswith("http://data.europa.eu/eli/reg/2016/679/art_6/")


@pytest.mark.parametrize(
    ("heading", "expected", "warning_count"),
    [
        ("Ορισμοί (άρθρα 2 και 3 της Οδηγίας 2014/49/ΕΕ)", "32014L0049:2<transposes> 32014L0049:3<transposes>", 0),
        ("(άρθρο 7 οδηγίας) Ορισμοί", "32014L0049:7<transposes>", 0),
        ("Άρθρο 5 της Οδηγίας 2009/14/ΕΚ", "32009L0014:5<transposes>", 0),
        ("Ορισμοί (άρθρο 2 της Οδηγίας 2014/490/ΕΕ)", "", 1),
        ("Εξαίρεση από το άρθρο 2 της Οδηγίας 2014/49/ΕΕ", "32014L0049:2", 0),
    ],
)  # fmt: skip
def test_links_heading_to_transposed_articles(heading, expected, warning_count):
    act = create_act("el", "Κείμενο.", title="Ενσωμάτωση της Οδηγίας 2014/49/ΕΕ", heading=heading)
    assert format_links(link_act_citations(act)[1]) == expected
    assert len(format_heading_warnings(find_declaring_headings(act))) == warning_count
