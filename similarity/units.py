"""Split an act into units: the provisions that are compared."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

from legislation.language import Language, get_official_language
from legislation.model import Act, Address, Provision
from similarity.annexes import select_enacting_annexes
from similarity.splitting.insertions import Insertion, find_amending_provisions
from similarity.splitting.names import get_provision_term
from similarity.splitting.points import Point, parse_points, split_annex, split_points

# Not a `type` statement, because the command line and `typing.get_args` read the values at run time.
Level = Literal["article", "paragraph", "point"]
# Stored format: the kind of the last step in the path and the IRI of an inserted provision.
INSERTION_KIND = "insertion"


@dataclass(frozen=True, slots=True)
class Unit:
    """A provision that is compared. `heading` is that of the article, and `text` includes the points.

    For an inserted provision, `address` extends that of the amending article or paragraph, `amending_label` is the
    label of that provision, and `inserted_number` is the label in the amended act, such as "6.3".
    """

    address: Address
    label: str
    heading: str
    text: str
    amending_label: str = ""
    inserted_number: str = ""

    @property
    def number(self) -> str:
        """The label by which the neighbouring provisions refer to this one, without the number of a point."""
        return self.inserted_number or self.label.partition("(")[0].partition(" “")[0]

    @property
    def article_key(self) -> tuple[tuple[str, str], str]:
        """A value that the units of one article share. Each inserted article has its own."""
        return self.address[0], self.inserted_number.partition(".")[0]


def extract_units(act: Act, level: Level) -> list[Unit]:
    """Return the units of `act` in reading order. A provision that has no subdivisions at `level` is one unit.

    Below article level, the text that a national act inserts into another is split into its own provisions. A
    directive's is split only at point level, so that the rows of a reviewed table are the directive's own paragraphs.
    Annexes are units only at point level, and never one that reprints a directive.
    """
    is_split = level == "point" or (level == "paragraph" and not act.is_directive)
    amending_provisions = find_amending_provisions(act) if is_split else {}
    language, units = get_official_language(act.language), list[Unit]()
    for unit, provisions in _iter_own_units(act, level):
        if amending := amending_provisions.get(unit.address):
            units += [replace(unit, text=amending.remainder)] if amending.remainder else []
            for insertion in amending.insertions:
                units += _create_inserted_units(unit, insertion, level, language)
        elif level == "point":
            points = split_points(provisions)
            units += [_create_point_unit(unit, point, _label_point(unit, point)) for point in points] or [unit]
        else:
            units.append(unit)
    if level == "point":
        units += _iter_annex_units(act, language)
    return _number_duplicates(units)


def extract_own_units(act: Act, level: Level) -> list[Unit]:
    """Return the articles of `act`, or their paragraphs, each with all the text that it inserts into other acts."""
    return [unit for unit, _ in _iter_own_units(act, level)]


def _iter_own_units(act: Act, level: Level) -> Iterator[tuple[Unit, Sequence[Provision]]]:
    """Yield each article or paragraph as a unit, and as a provision followed by its descendants."""
    inline = (provision for provision in act.with_points_inline() if provision.address[0][0] in ("article", "body"))
    subtrees: dict[Address, list[Provision]] = {}
    for provision in act.provisions if level == "point" else ():
        is_in_paragraph = provision.address[1:] and provision.address[1][0] == "paragraph"
        subtrees.setdefault(provision.address[: 2 if is_in_paragraph else 1], []).append(provision)
    for _, group in groupby(inline, lambda provision: provision.address[0]):
        article, *paragraphs = group
        if level == "article" or not paragraphs:
            text = "\n".join(filter(None, (provision.text for provision in (article, *paragraphs))))
            yield (
                Unit(article.address, article.label or "body", article.heading, text),
                subtrees.get(article.address, ()),
            )
            continue
        for paragraph in paragraphs:
            introduction = article.text if paragraph is paragraphs[0] else ""
            unit = Unit(
                paragraph.address, paragraph.label, article.heading, f"{introduction}\n{paragraph.text}".strip()
            )
            root, *descendants = subtrees.get(paragraph.address, [paragraph])
            yield unit, [replace(root, text=f"{introduction}\n{root.text}".strip()), *descendants]


def _create_inserted_units(amending: Unit, insertion: Insertion, level: Level, language: Language) -> list[Unit]:
    name, path = insertion.name, insertion.path
    names = [step.name or (step.kind + str(step.ordinal or "")) for step in path]
    key = "-".join(names if path[0].kind == "article" else [path[0].kind, *names])
    number = ".".join(step.name for step in path[:2] if step.name and step.kind in ("article", "paragraph"))
    # A path has two segments for each step of an address.
    address = (*amending.address, (INSERTION_KIND, "-".join(key.replace("/", " ").split())))
    unit = Unit(
        address, str(name), insertion.heading or amending.heading, insertion.text, amending.label, number or key
    )
    if level != "point" or path[-1].kind == "point" or (path[-1].kind == "definition" and path[-1].name):
        return [unit]
    units = []
    for point in split_points(parse_points(insertion.text, language)):
        if point.term:
            point_name = name._replace(qualifier=f"definition of “{point.term}” in ")
        elif name.qualifier and point.number:
            point_name = name._replace(qualifier=f"point {point.number} of {name.qualifier}")
        else:
            point_name = name._replace(reference=name.reference + point.number)
        units.append(_create_point_unit(unit, point, str(point_name)))
    return units


def _label_point(parent: Unit, point: Point) -> str:
    return f"{parent.label} “{point.term}”" if point.term else parent.label + point.number


def _create_point_unit(parent: Unit, point: Point, label: str) -> Unit:
    steps = [("point", name)] if (name := point.term or point.number) else []
    return replace(parent, address=(*parent.address, *steps), label=label, text=point.text)


def _iter_annex_units(act: Act, language: Language) -> Iterator[Unit]:
    for annex in select_enacting_annexes(act):
        annex_label = f"{get_provision_term(act, 'annex')} {annex.label}".strip()
        for division, point in split_annex(annex.text, language):
            label = ", ".join(filter(None, (annex_label, division, point.number and f"item {point.number}")))
            yield Unit((*annex.address, ("point", division + point.number)), label, annex.heading, point.text)


def _number_duplicates(units: list[Unit]) -> list[Unit]:
    """Make the labels and the addresses of the units that splitting created unique. Two lists can have a point (a)."""
    counts = Counter[Address | str]()
    for index, unit in enumerate(units):
        counts.update((unit.address, unit.label))
        kind, name = unit.address[-1]
        if kind in (INSERTION_KIND, "point"):
            if (count := counts[unit.address]) > 1:
                units[index] = replace(units[index], address=(*unit.address[:-1], (kind, f"{name}_{count}")))
            if (count := counts[unit.label]) > 1:
                units[index] = replace(units[index], label=f"{unit.label} [{count}]")
    return units
