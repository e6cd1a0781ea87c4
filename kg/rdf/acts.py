"""Converts an act and its provisions to triples."""

from kg.rdf.iri_factory import IriFactory, get_canonical_provision_iri
from kg.rdf.triples import TripleBuffer, format_literal
from legislation.jurisdiction import get_jurisdiction
from legislation.language import get_official_language
from legislation.model import Act, Address, get_heading_address
from legislation.publisher_iris import derive_publisher_iri, iter_article_iris
from legislation.text.normalization import to_search_key
from ontology.namespaces import LANGUAGES, TERRITORIES


def add_work(triples: TripleBuffer, iri_factory: IriFactory, canonical_iri: str, key: str) -> str:
    """Add the triples that follow from an act's key alone, for a read or a cited act. Return the act's IRI."""
    iri = _add_resource(triples, iri_factory, canonical_iri)
    triples.add_type(iri, "eli:LegalResource")
    triples.add_triple(iri, "eli:id_local", format_literal(key))
    triples.add_triple(iri, "skos:hiddenLabel", format_literal(to_search_key(key)))
    return iri


def add_article(triples: TripleBuffer, iri_factory: IriFactory, canonical_iri: str, act_iri: str) -> str:
    """Link a read or a cited article to its act. Return the article's IRI."""
    iri = _add_resource(triples, iri_factory, canonical_iri)
    triples.add_link(iri, "nk:in_act", act_iri)
    return iri


def add_act(triples: TripleBuffer, iri_factory: IriFactory, act: Act, source_name: str, checksum: str) -> None:
    """Add an act's metadata, provisions and text. `source_name` and `checksum` identify its source file."""
    iri = add_work(triples, iri_factory, act.iri, act.key)
    language = get_official_language(act.language).authority_code
    expression = f"{iri}/{language.lower()}"
    triples.add_link(iri, "eli:is_realized_by", expression)
    triples.add_type(expression, "eli:LegalExpression")
    triples.add_link(expression, "eli:language", LANGUAGES + language)
    triples.add_triple(iri, "nk:source_file", format_literal(source_name))
    triples.add_triple(iri, "nk:source_checksum", format_literal(checksum))
    if act.title:
        triples.add_triple(expression, "eli:title", format_literal(act.title, act.language))
        triples.add_triple(iri, "rdfs:label", format_literal(act.title, act.language))
        triples.add_triple(iri, "skos:hiddenLabel", format_literal(to_search_key(act.title)))
    if act.date:
        triples.add_triple(iri, "eli:date_document", format_literal(act.date))
    _add_optional_metadata(triples, iri_factory, act, iri, expression)
    if act.jurisdiction:
        jurisdiction = get_jurisdiction(act.jurisdiction)
        territory = TERRITORIES + jurisdiction.authority_code
        triples.add_link(iri, "eli:jurisdiction", territory)
        triples.add_triple(territory, "rdfs:label", format_literal(jurisdiction.name, "en"))

    for position, provision in enumerate(act.provisions, 1):
        # A heading has its provision's number and position, so that query results can locate it.
        headings = [get_heading_address(provision)] if provision.heading else []
        for address in (provision.address, *headings):
            provision_iri = _add_provision(triples, iri_factory, act, address)
            triples.add_triple(provision_iri, "nk:position", format_literal(position))
            if provision.label:
                triples.add_triple(provision_iri, "eli:number", format_literal(provision.label))
    for address, publisher_iri in iter_article_iris(act):
        triples.add_link(iri_factory.get_provision_iri(act, address), "owl:sameAs", publisher_iri)
    for address, text, _ in act.passages():
        triples.add_exclusive_triples(
            iri_factory.get_provision_iri(act, address), ("nk:has_text", format_literal(text, act.language))
        )


def _add_optional_metadata(triples: TripleBuffer, iri_factory: IriFactory, act: Act, iri: str, expression: str) -> None:
    if act.number:
        triples.add_triple(iri, "eli:number", format_literal(act.number))
    if act.type:
        triples.add_triple(iri, "nk:act_type", format_literal(act.type))
    if act.gazette:
        triples.add_triple(iri, "nk:gazette_issue", format_literal(act.gazette))
    if act.same_as:
        triples.add_link(iri, "owl:sameAs", act.same_as)
    if act.version:
        triples.add_triple(iri, "eli:version_date", format_literal(act.version))
    if act.consolidates and act.consolidates_iri:
        original_iri = add_work(triples, iri_factory, act.consolidates_iri, act.consolidates)
        triples.add_link(iri, "eli:consolidates", original_iri)
    for gap in act.gaps:
        triples.add_triple(expression, "nk:gap", format_literal(gap, "en"))


def _add_provision(triples: TripleBuffer, iri_factory: IriFactory, act: Act, address: Address) -> str:
    kind = address[-1][0]
    if kind == "article":
        iri = add_article(
            triples, iri_factory, get_canonical_provision_iri(act, address), iri_factory.rebase_iri(act.iri)
        )
    else:
        iri = iri_factory.get_provision_iri(act, address)
        triples.add_link(iri, "nk:in_act", iri_factory.rebase_iri(act.iri))
        if kind == "heading" and (publisher_iri := derive_publisher_iri(iri)):
            triples.add_link(iri, "owl:sameAs", publisher_iri)
    triples.add_link(iri_factory.get_provision_iri(act, address[:-1]), "eli:has_part", iri)
    triples.add_type(iri, "eli:LegalResourceSubdivision")
    triples.add_triple(iri, "nk:kind", format_literal(kind))
    return iri


def _add_resource(triples: TripleBuffer, iri_factory: IriFactory, canonical_iri: str) -> str:
    """Return the rebased IRI, and link it with `owl:sameAs` to `canonical_iri` and the publisher's, if they differ."""
    iri = iri_factory.rebase_iri(canonical_iri)
    for other_iri in (canonical_iri, derive_publisher_iri(canonical_iri)):
        if other_iri and other_iri != iri:
            triples.add_link(iri, "owl:sameAs", other_iri)
    return iri
