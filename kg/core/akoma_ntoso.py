"""Creates the elements of an Akoma Ntoso 3.0 document."""

import re

from lxml import etree

_NAMESPACE = "http://docs.oasis-open.org/legaldocml/ns/akn/3.0"
_INVALID_XML_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def create_root() -> etree._Element:
    return etree.Element(f"{{{_NAMESPACE}}}akomaNtoso", nsmap={None: _NAMESPACE})  # type: ignore[dict-item]


def add_element(parent: etree._Element, tag: str, text: str = "", /, **attributes: str) -> etree._Element:
    """Append an element to `parent`, replacing each character that XML does not allow with a space."""
    values = {name: _INVALID_XML_CHARACTERS.sub(" ", value) for name, value in attributes.items()}
    element = etree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}", values)
    element.text = _INVALID_XML_CHARACTERS.sub(" ", text) or None
    return element
