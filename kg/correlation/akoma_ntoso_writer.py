"""Serialize an act's title and articles as Akoma Ntoso, because a graph does not store its source files."""

from lxml import etree

from kg.core.akoma_ntoso import add_element, create_root
from legislation.language import get_official_language
from legislation.model import Act
from similarity.splitting.insertions import find_amending_provisions


def to_akoma_ntoso(act: Act) -> str:
    """Return XML that parses to the same articles and paragraphs, which plain text does not guarantee."""
    root = create_root()
    document = add_element(root, "act")
    identification = add_element(add_element(document, "meta"), "identification")
    work = add_element(identification, "FRBRWork")
    add_element(work, "FRBRthis").set("value", act.iri)
    if act.jurisdiction:
        add_element(work, "FRBRcountry").set("value", act.jurisdiction.lower())
    expression = add_element(identification, "FRBRExpression")
    add_element(expression, "FRBRlanguage").set("language", get_official_language(act.language).authority_code.lower())
    add_element(add_element(add_element(document, "preface"), "longTitle"), "p", act.title)

    amending_provisions = find_amending_provisions(act)
    body = article = add_element(document, "body")
    for provision in act.with_points_inline():
        if provision.kind == "body":
            container = body
        elif provision.kind == "article":
            container = article = add_element(body, "article")
        elif provision.kind == "paragraph":
            container = add_element(article, "paragraph")
        else:
            continue
        for name, text in (("num", provision.number), ("heading", provision.heading)):
            if text:
                add_element(container, name, text)
        # Collapse line breaks: a numbered point at the start of a line would be parsed as a paragraph. An amending
        # provision keeps them, because they separate the provisions that it inserts.
        for line in provision.text.split("\n") if provision.address in amending_provisions else [provision.text]:
            add_element(container, "p", " ".join(line.split()))
    return etree.tostring(root, encoding="unicode", pretty_print=True)
