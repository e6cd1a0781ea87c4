"""The CSS declarations that change what a text says: those that hide it, strike it out, raise it or lower it."""

import re
from collections import defaultdict

from legislation.formats.element_tree import Element
from legislation.formats.roles import BOILERPLATE, DELETED, SUBSCRIPT, SUPERSCRIPT, Role

_DECLARATION = re.compile(r"([a-z-]{1,30})\s*:([^;]*)")
_COMMENT_OR_AT_RULE = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->|@[^{};@]*(?:;|\{(?:[^{}]++|\{[^{}]*\})*+\})", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#][\w-]+")
_RELEVANT_PROPERTY = re.compile(r"display|visibility|text-decoration|vertical-align|mso-hide", re.IGNORECASE)


def get_style_role(style: str) -> Role | None:
    """Return the role that the declarations in `style` give an element, or None if they do not affect its text."""
    values = {name: value.replace("!important", "").strip() for name, value in _DECLARATION.findall(style.lower())}
    if values.get("display") == "none" or values.get("visibility") in ("hidden", "collapse") or "mso-hide" in values:
        return BOILERPLATE
    if "line-through" in values.get("text-decoration", "") + values.get("text-decoration-line", ""):
        return DELETED
    return {"super": SUPERSCRIPT, "sub": SUBSCRIPT}.get(values.get("vertical-align", ""))


def is_hidden(element: Element) -> bool:
    """Return whether the `hidden` or `style` attribute of `element` hides it."""
    style = element.get("style")
    return element.get("hidden") not in (None, "until-found") or bool(style and get_style_role(style) == BOILERPLATE)


def inline_style_sheets(root: Element) -> None:
    """Copy the page's unconditional rules for a single class or ID to the `style` attributes of their elements."""
    style_sheet = "".join(style.text or "" for style in root.iter("style") if style.get("media") != "print")
    rules: dict[str, list[tuple[bool, int, str]]] = defaultdict(list)
    for index, rule in enumerate(_COMMENT_OR_AT_RULE.sub("", style_sheet).split("}")):
        selectors, _, declarations = rule.partition("{")
        for selector in map(str.strip, selectors.split(",")):
            if _SIMPLE_SELECTOR.fullmatch(selector) and _RELEVANT_PROPERTY.search(declarations):
                rules[selector].append(("#" in selector, index, declarations))
    for element in root.iter("*") if rules else ():
        names = [f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())]
        matches = [rule for name in names for key in (name, element.tag + name) for rule in rules.get(key, ())]
        if matches:
            element.set("style", ";".join([*(rule[2] for rule in sorted(matches)), element.get("style", "")]))
