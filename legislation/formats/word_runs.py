"""Resolution of the character formatting that hides, strikes out, raises or lowers the text of a Word run."""

from legislation.formats.element_tree import Element, get_attribute, get_local_name, iter_elements
from legislation.formats.word_numbering import MAX_STYLE_DEPTH, get_child_value

_REMOVING_PROPERTIES = ("vanish", "strike", "dstrike")
_FALSE_VALUES = ("0", "false", "off")


def mark_runs(root: Element, styles: Element | None) -> None:
    """Set `removed` on each hidden or struck-out run and paragraph, and `position` on each raised or lowered run."""
    properties_by_style = _resolve_styles(styles)
    for paragraph in iter_elements(root, "p"):
        inherited = properties_by_style.get(get_child_value(paragraph, "pPr/{*}pStyle"), {})
        runs = list(iter_elements(paragraph, "r"))
        for run in runs:
            direct = _read_properties(run.find("{*}rPr"))
            properties = inherited | properties_by_style.get(direct.get("rStyle", ""), {}) | direct
            if _is_removed(properties):
                run.set("removed", "yes")
            if properties.get("vertAlign") in ("superscript", "subscript"):
                run.set("position", properties["vertAlign"])
        mark_properties = inherited | _read_properties(paragraph.find("{*}pPr/{*}rPr"))
        if _is_removed(mark_properties) and all(run.get("removed") for run in runs):
            # Word does not count a hidden paragraph in a list, but does count one that is struck out.
            paragraph.set("removed", "hidden" if _is_enabled(mark_properties, "vanish") else "yes")


def _resolve_styles(styles: Element | None) -> dict[str, dict[str, str]]:
    """Return the run properties of each style, including those of its base styles."""
    elements = {} if styles is None else {get_attribute(s, "styleId"): s for s in styles.iterfind("{*}style")}
    properties_by_style = {}
    for style_id in elements:
        properties: dict[str, str] = {}
        base_id = style_id
        for _ in range(MAX_STYLE_DEPTH):
            if base_id not in elements:
                break
            properties = _read_properties(elements[base_id].find("{*}rPr")) | properties
            base_id = get_child_value(elements[base_id], "basedOn")
        properties_by_style[style_id] = properties
    return properties_by_style


def _read_properties(run_properties: Element | None) -> dict[str, str]:
    children = () if run_properties is None else run_properties
    return {name: get_attribute(child, "val") for child in children if (name := get_local_name(child))}


def _is_enabled(properties: dict[str, str], name: str) -> bool:
    return properties.get(name, "0") not in _FALSE_VALUES


def _is_removed(properties: dict[str, str]) -> bool:
    return any(_is_enabled(properties, name) for name in _REMOVING_PROPERTIES)
