"""Read a directive and national acts from files, and reject files that contain the wrong kind of act."""

from kg.core.types import PathArgument
from kg.inputs.act_files import read_act_files
from legislation.errors import InputError
from legislation.language import get_official_language
from legislation.model import Act
from linking.citations.declarations import extract_declarations
from linking.citations.headings import find_declaring_headings
from similarity.exemptions import find_exemption_reason
from similarity.table import Declaration
from similarity.units import extract_units

_SWAP_HINT = "the arguments seem swapped: name the directive first"


def read_directive(path: PathArgument, language: str | None = None) -> Act:
    directive, *others = read_act_files(path, language=language)
    if others and directive.jurisdiction == "EU":
        raise InputError(f"{path}: contains {len(others) + 1} acts; specify one directive")
    if others or (directive.is_identified and directive.jurisdiction != "EU"):
        raise InputError(f"{path}: {directive.key} is not an EU directive; {_SWAP_HINT}")
    if not extract_units(directive, "article"):
        raise InputError(f"{path}: no articles were found")
    return directive


def read_national_acts(path: PathArgument, directive: Act, language: str | None = None) -> list[Act]:
    return select_national_acts(read_act_files(path, language=language), directive, path)


def select_national_acts(acts: list[Act], directive: Act, source_path: object) -> list[Act]:
    """Return the national acts of a gazette issue or directory that declare `directive`, or all if none does."""
    national = [act for act in acts if act.jurisdiction != "EU"]
    if not national:
        hint = "" if directive.jurisdiction == "EU" else f"; {_SWAP_HINT}"
        raise InputError(f"{source_path}: {acts[0].key} is an EU act, not a national one{hint}")
    if len(national) > 1:
        return [act for act in national if has_transposition_declaration(act, directive)] or national
    if not national[0].is_identified and _has_addressee_clause(national[0]):
        hint = "" if _has_addressee_clause(directive) else f"; {_SWAP_HINT}"
        raise InputError(f"{source_path}: appears to be a directive, not a national act{hint}")
    return national


def has_transposition_declaration(act: Act, directive: Act) -> bool:
    return (directive.consolidates or directive.key) in extract_declarations(act).transposed


def extract_declared_articles(act: Act, directive: Act) -> list[Declaration]:
    """Return the articles of `directive` that the headings of `act` declare to transpose."""
    act_labels = {unit.address: unit.label for unit in extract_units(act, "article")}
    directive_labels = {unit.label.upper(): unit.label for unit in extract_units(directive, "article")}
    declarations = (
        Declaration(directive_labels.get(reference.article.name, reference.article.name), act.key, label)
        for heading in find_declaring_headings(act)
        if heading.directive.key == (directive.consolidates or directive.key) and not heading.warning
        for reference in heading.citation.provision_references
        if reference.article and (label := act_labels.get(heading.address[:1]))
    )
    return list(dict.fromkeys(declarations))


def _has_addressee_clause(act: Act) -> bool:
    """Return True if one of the last two articles names the addressees, as in a directive."""
    language = get_official_language(act.language)
    last_articles = extract_units(act, "article")[-2:]
    return any(find_exemption_reason(unit.text, language) == "addressees" for unit in last_articles)
