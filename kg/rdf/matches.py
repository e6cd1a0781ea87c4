"""Converts transposition matches to triples."""

from collections.abc import Iterable

from kg.rdf.iri_factory import IriFactory, get_canonical_provision_iri
from kg.rdf.triples import TripleBuffer, format_literal
from legislation.model import Act
from similarity.matching import BUILD_METHOD, Match
from similarity.units import INSERTION_KIND, Unit


def add_matches(
    triples: TripleBuffer, iri_factory: IriFactory, directive: Act, act: Act, matches: Iterable[Match]
) -> None:
    """Record that `act` was compared with `directive`, and add the resulting matches."""
    triples.add_link(iri_factory.rebase_iri(act.iri), "nk:compared_with", iri_factory.rebase_iri(directive.iri))
    for match in matches:
        directive_iri = add_unit(triples, iri_factory, directive, match.directive)
        national_iri = add_unit(triples, iri_factory, act, match.national)
        iri = iri_factory.mint_iri("match", directive_iri, national_iri, act.language, BUILD_METHOD)
        triples.add_type(iri, "nk:Match")
        triples.add_link(iri, "nk:directive_provision", iri_factory.rebase_iri(directive_iri))
        triples.add_link(iri, "nk:national_provision", iri_factory.rebase_iri(national_iri))
        triples.add_triple(iri, "nk:score", format_literal(match.score))
        triples.add_triple(iri, "nk:method", format_literal(BUILD_METHOD))


def add_candidates(
    triples: TripleBuffer, iri_factory: IriFactory, directive: Act, act: Act, candidates: Iterable[Match]
) -> None:
    """Add the pairs that score too low to be matches. They have their own predicates, so no query counts them."""
    for candidate in candidates:
        directive_iri = add_unit(triples, iri_factory, directive, candidate.directive)
        national_iri = add_unit(triples, iri_factory, act, candidate.national)
        iri = iri_factory.mint_iri("candidate", directive_iri, national_iri, act.language, BUILD_METHOD)
        triples.add_type(iri, "nk:Candidate")
        triples.add_link(iri, "nk:candidate_for", iri_factory.rebase_iri(directive_iri))
        triples.add_link(iri, "nk:candidate_provision", iri_factory.rebase_iri(national_iri))
        triples.add_triple(iri, "nk:score", format_literal(candidate.score))


def add_unit(triples: TripleBuffer, iri_factory: IriFactory, act: Act, unit: Unit) -> str:
    """Describe `unit` if it is an inserted provision, which the act's own part lacks. Return its canonical IRI."""
    if unit.amending_label:
        iri, amending_address = iri_factory.get_provision_iri(act, unit.address), unit.address[:-1]
        position = next(index for index, other in enumerate(act.provisions, 1) if other.address == amending_address)
        triples.add_type(iri, "eli:LegalResourceSubdivision")
        triples.add_link(iri, "nk:in_act", iri_factory.rebase_iri(act.iri))
        triples.add_link(iri_factory.get_provision_iri(act, amending_address), "eli:has_part", iri)
        triples.add_triple(iri, "nk:kind", format_literal(INSERTION_KIND))
        triples.add_triple(iri, "nk:position", format_literal(position))
        triples.add_triple(iri, "eli:number", format_literal(unit.label))
        triples.add_triple(iri, "nk:has_text", format_literal(unit.text, act.language))
    return get_canonical_provision_iri(act, unit.address)
