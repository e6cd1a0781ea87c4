"""Looks up an act's provisions by IRI, path or label."""

from functools import cached_property

from kg.rdf.iri_factory import IriFactory
from legislation.errors import InputError
from legislation.jurisdiction import get_jurisdiction
from legislation.model import Act, Address, Provision
from legislation.text.messages import format_truncated_list
from legislation.text.normalization import fold_text
from ontology.identifiers import compute_digest
from similarity.units import INSERTION_KIND, Unit, extract_units


def format_provision_path(address: Address) -> str:
    """Return a provision's path, such as `article/4`. Unlike a label, a path is unique within its act."""
    return "/".join(step for pair in address for step in pair)


def get_amending_path(path: str) -> str:
    """Return the path of the provision that inserts the one at `path`, or "" if that is not an inserted provision."""
    return path.rpartition(f"/{INSERTION_KIND}/")[0]


class ActText:
    """One language version of an act, with its provisions indexed by path.

    `index_by_path` and `path_by_iri` have only the act's own provisions. The methods also accept the provisions that
    it inserts into other acts, which are parsed on first use.
    """

    def __init__(self, act: Act, iri_factory: IriFactory) -> None:
        self.act, self.iri_factory = act, iri_factory
        self.iri = iri_factory.rebase_iri(act.iri)
        self.index_by_path = {format_provision_path(p.address): index for index, p in enumerate(act.provisions)}

    @cached_property
    def path_by_iri(self) -> dict[str, str]:
        """The path of each provision, keyed by its IRI in the graph."""
        return {self.get_provision_iri(path): path for path in self.index_by_path}

    @cached_property
    def insertions(self) -> dict[str, Unit]:
        """The inserted provisions in reading order, by path."""
        units = extract_units(self.act, "paragraph")
        return {format_provision_path(unit.address): unit for unit in units if unit.amending_label}

    @cached_property
    def _insertion_paths_by_iri(self) -> dict[str, str]:
        return {self.get_provision_iri(path): path for path in self.insertions}

    def find_path(self, iri: str) -> str | None:
        """Return the path of the own or inserted provision that has `iri` in the graph, or None."""
        paths = self._insertion_paths_by_iri if f"/{INSERTION_KIND}/" in iri else self.path_by_iri
        return paths.get(iri)

    def get_index(self, path: str) -> int:
        """Return the index of a provision, or of the one that inserts it. An unknown `path` follows all others."""
        return self.index_by_path.get(get_amending_path(path) or path, len(self.index_by_path))

    def __contains__(self, path: str) -> bool:
        return path in (self.insertions if get_amending_path(path) else self.index_by_path)

    def __getitem__(self, path: str) -> Provision:
        if get_amending_path(path):
            unit = self.insertions[path]
            return Provision(unit.address, unit.label, unit.heading, unit.text)
        return self.act.provisions[self.index_by_path[path]]

    def get_provision_iri(self, path: str) -> str:
        return self.iri_factory.get_provision_iri(self.act, self[path].address)

    def get_citation_iri(self, path: str) -> str:
        """Return the provision's IRI in the original act. Citations never link to a consolidated text."""
        original_iri = self.act.consolidates_iri or self.act.iri
        canonical_iri = get_jurisdiction(self.act.jurisdiction).build_provision_iri(original_iri, self[path].address)
        return self.iri_factory.rebase_iri(canonical_iri)

    def get_label(self, path: str) -> str:
        return self[path].label or self[path].kind

    def get_subtree(self, path: str) -> list[Provision]:
        """Return the provision at `path` and its descendants, in reading order."""
        if get_amending_path(path):
            return [self[path]]
        provisions, start = self.act.provisions, self.index_by_path[path]
        address, end = provisions[start].address, start + 1
        while end < len(provisions) and provisions[end].address[: len(address)] == address:
            end += 1
        return list(provisions[start:end])

    def get_full_text(self, path: str) -> str:
        """Return the text of a provision and its descendants. A first paragraph includes its parent's leading text."""
        root, *descendants = self.get_subtree(path)
        previous = self.act.provisions[self.get_index(path) - 1]
        is_first_paragraph = root.kind == "paragraph" and previous.address == root.address[:-1]
        lines = (f"{part.number} {part.text}".strip() for part in descendants if part.kind != "deleted")
        return "\n".join(filter(None, (previous.text if is_first_paragraph else "", root.text, *lines)))

    def get_heading(self, path: str) -> str:
        """Return the heading of the top-level provision, usually an article, that contains `path`."""
        return self[path if get_amending_path(path) else format_provision_path(self[path].address[:1])].heading

    def compute_fingerprint(self, path: str) -> str:
        """Return the language and a digest of the provision's words. The decision log stores this value."""
        return f"{self.act.language}:{compute_digest(*self.get_full_text(path).split())}"

    def resolve_path(self, name: str) -> str:
        """Return the path of the provision whose path, IRI or label is `name`, or raise `InputError`."""
        name = name.strip()
        if exact_path := name if name in self else self.find_path(name):
            return exact_path
        label = _normalize_label(name)
        matching_paths = [
            path
            for path in self.index_by_path
            if path.startswith(("article/", "body/"))
            and self[path].kind not in ("subparagraph", "deleted")
            and _normalize_label(self.get_label(path)) == label
        ]
        matching_paths = matching_paths or [
            path for path, unit in self.insertions.items() if _normalize_label(unit.label) == label
        ]
        if not matching_paths:
            raise InputError(f"{self.act.key} has no provision {name!r}; expected a label such as 4 or 4.2")
        if len(matching_paths) > 1:
            choices = format_truncated_list(matching_paths)
            raise InputError(f"{self.act.key} has several provisions with the label {name!r}; use one of {choices}")
        return matching_paths[0]


def _normalize_label(label: str) -> str:
    """Normalize `label` so that 4(2) equals 4.2, and Latin letters equal their Greek homoglyphs."""
    return fold_text(label, "el").replace("(", ".").replace(")", "").replace(" ", "").rstrip(".")
