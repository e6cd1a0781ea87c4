"""Reader for HTML. Known portals have dedicated readers; any other page is read as generic HTML."""

import re
from dataclasses import replace

from legislation.errors import BotChallengeError, InputError
from legislation.formats.css import inline_style_sheets
from legislation.formats.document import Document, DocumentMetadata
from legislation.formats.element_tree import Element, decode_markup, extract_text, parse_html
from legislation.formats.eurlex_html import is_eurlex, read_eurlex
from legislation.formats.flattening import Flattener
from legislation.formats.html_roles import classify_rows, get_html_role
from legislation.formats.irish_html import is_irish_statute_book, read_irish_html
from legislation.formats.list_numbers import assign_list_numbers
from legislation.formats.roles import BOILERPLATE, DELETED, Role

TRUNCATED_PAGE_GAP = "the page breaks off before its end"
_BOT_CHALLENGE = re.compile(r"awswaf|gokuProps|cf-browser-verification|cf_chl_opt")
_ERROR_TITLE = re.compile(r"(?i)\b(?:errore?|erreur|not found|unavailable|denied|forbidden|40[34]|50[0-4])\b(?![/\d])")


def read_html_page(data: bytes) -> Document:
    text = decode_markup(data)
    root = parse_html(text)
    inline_style_sheets(root)
    assign_list_numbers(root)
    title = extract_text(root.find("head/title"))
    if is_eurlex(text):
        document = read_eurlex(root)
    elif is_irish_statute_book(text):
        document = read_irish_html(root)
    elif _BOT_CHALLENGE.search(text) and len(extract_text(root.find("body"))) < 5000:
        raise BotChallengeError("this is a portal's bot challenge, not an act")
    elif len(title) < 60 and _ERROR_TITLE.search(title):
        raise InputError(f"this is a portal's error page ({title!r}), not an act")
    elif "caricaAKN" in text:
        raise InputError("Normattiva's page shows one article at a time; download the act as Akoma Ntoso")
    else:
        classify_rows(root)
        flattener = Flattener(_get_generic_role)
        flattener.flatten_trees(root.findall(".//main")[:1] or [root])
        document = replace(flattener.build_document("HTML", DocumentMetadata(title=title)), requires_articles=True)
    if re.search(r"(?i)<html", text[:5000]) and not re.search(r"(?i)</(?:html|body)>", text):
        return replace(document, gaps=(*document.gaps, TRUNCATED_PAGE_GAP))
    return document


def _get_generic_role(element: Element) -> Role:
    """Return the role of `element`. Without markup for articles, no provision can hold struck-out text."""
    role = get_html_role(element)
    return BOILERPLATE if role == DELETED else role
