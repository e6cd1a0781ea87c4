"""Linear notation for the formulas of Formex, MathML and Office Math (OMML)."""

import re

from legislation.formats.element_tree import Element, get_attribute, get_local_name
from legislation.formats.scripts import ScriptPosition, format_script

_FORMEX_OPERATORS = {
    **{"PLUS": "+", "MINUS": "−", "PLUSMINUS": "±", "MULT": "×", "CARTPROD": "×", "DIV": "/"},
    **{"EQ": "=", "NE": "≠", "LT": "<", "LE": "≤", "GT": ">", "GE": "≥", "AP": "≈", "EQV": "≡"},
}
_FORMEX_DELIMITERS = {"BRACKET": "()", "SQBRACKET": "[]", "BRACE": "{}", "BAR": "||"}
_FORMEX_LARGE_OPERATORS = {"SUM": "∑", "PRODUCT": "∏", "INTEGRAL": "∫"}
_FORMEX_SUPERSCRIPTS, _FORMEX_SUBSCRIPTS = ("EXPONENT", "OVER", "SUP"), ("IND", "UNDER", "SUB")
# For each MathML script element, the positions of the children that follow the base.
_MATHML_SCRIPTS: dict[str, tuple[ScriptPosition, ...]] = {
    **dict.fromkeys(("msup", "mover"), ("superscript",)),
    **dict.fromkeys(("msub", "munder"), ("subscript",)),
    **dict.fromkeys(("msubsup", "munderover"), ("subscript", "superscript")),
}
_MATHML_UNRENDERED_TAGS = ("annotation", "annotation-xml", "mphantom")
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065), " ")
_SINGLE_TERM = re.compile(r"[\w.,]*|\([^()]*\)")


def format_formex_operator(element: Element) -> str:
    """Return the symbol of an OP.MATH or OP.CMP element, or its bracketed TYPE if that is unknown."""
    operator_type = element.get("TYPE", "")
    return _FORMEX_OPERATORS.get(operator_type, f"[{operator_type}]")


def format_formex_formula(element: Element) -> str:
    tag, element_type = get_local_name(element), element.get("TYPE", "")
    if not tag:
        return ""
    if tag in ("OP.MATH", "OP.CMP"):
        return f" {format_formex_operator(element)} "
    if tag == "FRACTION" and len(operands := element.xpath("DIVIDEND|DIVISOR")) == 2:  # type: ignore[arg-type]
        return _format_fraction(*map(format_formex_formula, operands))  # type: ignore[arg-type]
    degree = element.find("DEGREE") if tag == "ROOT" else None
    fragments = [element.text or ""]
    for child in element:
        fragments += ["" if child is degree else format_formex_formula(child), child.tail or ""]
    text = _join_fragments(fragments)
    script_name = element_type if tag == "HT" else tag
    if script_name in _FORMEX_SUPERSCRIPTS + _FORMEX_SUBSCRIPTS:
        return format_script(text, "superscript" if script_name in _FORMEX_SUPERSCRIPTS else "subscript")
    if tag == "ROOT":
        return _format_root(text, "" if degree is None else format_formex_formula(degree))
    if tag == "EXPR" and (delimiters := _FORMEX_DELIMITERS.get(element_type)):
        return delimiters[0] + text.strip() + delimiters[1]
    if tag in ("OVERLINE", "VECTOR", "BAR"):
        return f" {tag.lower()}({text.strip()})"
    return f" {_FORMEX_LARGE_OPERATORS[tag]}{text} " if tag in _FORMEX_LARGE_OPERATORS else text


def format_mathml(element: Element) -> str:
    # An HTML parser keeps a namespace prefix in the tag.
    tag = get_local_name(element).rpartition(":")[2]
    if not tag or tag in _MATHML_UNRENDERED_TAGS:
        return ""
    operands = [format_mathml(child) for child in element if get_local_name(child)]
    if not operands:
        return (element.text or "").translate(_INVISIBLE_OPERATORS).strip()
    if tag == "mfrac" and len(operands) == 2:
        return _format_fraction(*operands)
    if tag == "mroot" and len(operands) == 2:
        return _format_root(*operands)
    if tag in _MATHML_SCRIPTS:
        return _group_operand(operands[0]) + "".join(
            map(format_script, operands[1:], _MATHML_SCRIPTS[tag], strict=False)
        )
    if tag == "mfenced":
        separator = element.get("separators", ",")[:1]
        return element.get("open", "(") + f"{separator} ".join(operands) + element.get("close", ")")
    text = {"mtable": "; ", "mtr": ", "}.get(tag, " ").join(filter(None, operands))
    return _format_root(text, "") if tag == "msqrt" else re.sub(r"(?<=\() | (?=\))", "", text)


def format_office_math(element: Element) -> str:
    tag = get_local_name(element)
    if tag == "t":
        return element.text or ""
    if not tag or tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""

    def get_property(name: str, default: str) -> str:
        child = element.find(f"{{*}}{tag}Pr/{{*}}{name}")
        return default if child is None else get_attribute(child, "val")

    children = [child for child in element if not get_local_name(child).endswith("Pr")]
    operands = [format_office_math(child) for child in children]
    operand_by_tag = dict(zip(map(get_local_name, children), operands, strict=True))
    base = operand_by_tag.get("e", "")
    scripts = format_script(operand_by_tag.get("sub", ""), "subscript")
    scripts += format_script(operand_by_tag.get("sup", ""), "superscript")
    match tag:
        case "f":
            return _format_fraction(operand_by_tag.get("num", ""), operand_by_tag.get("den", ""))
        case "rad":
            return _format_root(base, operand_by_tag.get("deg", ""))
        case "sSup" | "sSub" | "sSubSup":
            return f" {_group_operand(base)}{scripts} "
        case "sPre":
            return f" {scripts}{base}"
        case "limLow" | "limUpp":
            return base + format_script(
                operand_by_tag.get("lim", ""), "subscript" if tag == "limLow" else "superscript"
            )
        case "nary":
            return f" {get_property('chr', '∫')}{scripts} {_group_operand(base)} "
        case "d":
            return (
                get_property("begChr", "(") + get_property("sepChr", "|").join(operands) + get_property("endChr", ")")
            )
        case "acc" | "bar":
            return _group_operand(base) + get_property("chr", "\u0302" if tag == "acc" else "\u0305")
    return {"m": "; ", "eqArr": "; ", "oMathPara": "; ", "mr": ", ", "func": " "}.get(tag, "").join(operands)


def _join_fragments(fragments: list[str]) -> str:
    """Concatenate `fragments`, with a space wherever two words or numbers would merge."""
    output: list[str] = []
    for fragment in filter(None, fragments):
        is_merged = output and output[-1][-1].isalnum() and (fragment[0].isalpha() or fragment[0].isdecimal())
        output.append(f" {fragment}" if is_merged else fragment)
    return "".join(output)


def _group_operand(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) == 1 or _SINGLE_TERM.fullmatch(text) else f"({text})"


def _format_fraction(numerator: str, denominator: str) -> str:
    """Return the fraction in parentheses, so that an adjacent operator or exponent applies to all of it."""
    return f"({_group_operand(numerator)} / {_group_operand(denominator)})"


def _format_root(radicand: str, degree: str) -> str:
    return f" {format_script(degree, 'superscript')}√{_group_operand(radicand)} "
