"""Extraction of the text of an element tree that coverage is measured against."""

from legislation.formats.element_tree import Element, extract_text, get_local_name
from legislation.formats.formulas import format_formex_operator
from legislation.formats.roles import RoleResolver

# Word splits text into these elements at arbitrary offsets, also inside a number.
_WORD_RUN_TAGS = ("r", "t")


class SourceTextCollector:
    """Collects the text of trees in document order, adding only word boundaries.

    Digits in different elements are different numbers whatever the elements' roles are, so a reader that turns
    `10<sup>25</sup>` into 1025 loses two numbers.
    """

    def __init__(self, get_role: RoleResolver) -> None:
        self._get_role = get_role
        self.fragments: list[str] = [" "]
        self.boilerplate: list[str] = []

    def visit_element(self, element: Element) -> None:
        layout, _, generated_text = self._get_role(element)
        if layout == "metadata":
            return
        if layout == "boilerplate":
            self.boilerplate.append(" ".join(map(str, element.itertext())) + " ")
            return
        if layout == "formula":
            self._collect_formula(element)
            return
        is_inline = layout in ("inline", "superscript") or layout.startswith("deleted")
        is_separate = not is_inline or _is_shifted_word_run(element)
        if is_inline and generated_text:
            self.fragments.append(generated_text)
        elif is_separate:
            self.fragments.append(" ")
        if isinstance(element.tag, str):
            self._append_text(element.text, element)
            for child in element:
                self.visit_element(child)
                self._append_text(child.tail, child)
            if is_separate:
                self.fragments.append(" ")

    def _append_text(self, text: str | None, element: Element) -> None:
        """Append `text`, which follows the start tag or the end tag of `element`."""
        if text:
            joins_digits = text[0].isdecimal() and self.fragments[-1][-1].isdecimal()
            self.fragments.append(
                f" {text}" if joins_digits and get_local_name(element) not in _WORD_RUN_TAGS else text
            )

    def _collect_formula(self, formula: Element) -> None:
        for element in formula.iter():
            name = get_local_name(element)
            if name in ("OP.MATH", "OP.CMP"):
                self.fragments.append(f" {format_formex_operator(element)} ")
            elif name and not name.startswith(("annotation", "delText")):
                self.fragments.append(f" {element.text or ''} ")
            if element is not formula and element.tail:
                self.fragments.append(element.tail)


def _is_shifted_word_run(element: Element) -> bool:
    """Return whether `element` is a Word run that has digits above or below the baseline."""
    is_shifted = get_local_name(element) == "r" and (element.get("position") or element.findall("{*}rPr/{*}vertAlign"))
    return bool(is_shifted) and any(map(str.isdecimal, extract_text(element)))
