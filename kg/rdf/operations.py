"""Converts an act's amending operations and its dates of effect to triples."""

import datetime
from collections.abc import Iterable

from kg.rdf.acts import add_article, add_work
from kg.rdf.iri_factory import IriFactory, get_canonical_provision_iri
from kg.rdf.triples import TripleBuffer, format_literal, format_term
from legislation.amendments.commencement import find_commencement
from legislation.amendments.model import Effect, Operation
from legislation.jurisdiction import get_jurisdiction, list_enacting_keys
from legislation.model import Act
from ontology.identifiers import ActId


def add_commencement(triples: TripleBuffer, iri_factory: IriFactory, act: Act) -> None:
    """Add the dates from which `act` and its articles have effect, as far as it states them."""
    iri, commencement = iri_factory.rebase_iri(act.iri), find_commencement(act)
    if act.published:
        triples.add_triple(iri, "eli:date_publication", format_literal(act.published))
    if commencement.address:
        triples.add_link(iri, "nk:commencement_provision", iri_factory.get_provision_iri(act, commencement.address))
    _add_effect(triples, iri, commencement.effect, act.language, "eli:first_date_entry_in_force")
    for provision in act.provisions:
        if provision.kind == "article" and (date := commencement.get_effect(provision.address).date):
            article_iri = iri_factory.get_provision_iri(act, provision.address)
            triples.add_triple(article_iri, "nk:effective_date", format_literal(date))


def add_operations(triples: TripleBuffer, iri_factory: IriFactory, act: Act, operations: Iterable[Operation]) -> None:
    """Add those `operations` of `act` whose target act is known. A consolidated text only repeats operations."""
    for position, operation in enumerate(operations if not act.version else (), 1):
        target, evidence = operation.target, operation.evidence
        if not (target.act_iri and target.act_key) or target.act_iri == act.iri:
            continue
        provision_iri = get_canonical_provision_iri(act, evidence.address)
        iri = iri_factory.mint_iri("operation", provision_iri, act.language, str(position))
        paragraph = next((step.name for step in target.path if step.kind == "paragraph"), "")
        optional_texts = (
            ("nk:target_path", target.format_path(), ""),
            ("nk:target_paragraph", paragraph, ""),
            ("nk:old_wording", target.words, act.language),
            ("nk:new_wording", operation.wording, act.language),
        )
        triples.add_exclusive_triples(
            iri,
            ("rdf:type", format_term("nk:Operation")),
            ("nk:operation_type", format_literal(operation.type)),
            ("nk:made_by", f"<{iri_factory.rebase_iri(act.iri)}>"),
            ("nk:stated_in", f"<{iri_factory.rebase_iri(provision_iri)}>"),
            ("nk:evidence", format_literal(evidence.text, act.language)),
            ("nk:operation_index", format_literal(position)),
            *((predicate, format_literal(text, language)) for predicate, text, language in optional_texts if text),
        )
        _add_effect(triples, iri, operation.effect, act.language, "nk:effective_date")
        _add_targets(triples, iri_factory, act, operation, iri)


def _add_targets(triples: TripleBuffer, iri_factory: IriFactory, act: Act, operation: Operation, iri: str) -> None:
    target = operation.target
    target_iri = add_work(triples, iri_factory, target.act_iri, target.act_key)
    triples.add_link(iri, "nk:changes", target_iri)
    if target.article and target.article.name:
        act_id = ActId.parse(target.act_key)
        jurisdiction = get_jurisdiction(act_id.jurisdiction if act_id else act.jurisdiction)
        article_iri = jurisdiction.build_provision_iri(target.act_iri, (("article", target.article.name),))
        target_iri = add_article(triples, iri_factory, article_iri, target_iri)
        triples.add_link(iri, "nk:changes", target_iri)
    elif target.path:
        return
    if target.path[1:] or target.words:
        return

    # The act that re-enacts a code repeals its predecessor under the same name.
    is_ambiguous = bool(list_enacting_keys(target.act_key))
    is_exact = target.is_resolved and not (operation.exceptions or operation.problem or is_ambiguous)
    if operation.type == "repeal" and is_exact:
        triples.add_link(iri, "nk:repeals", target_iri)
        if target.is_whole_act and (date := operation.effect.date):
            # ELI's date is the last day in force.
            triples.add_triple(target_iri, "eli:date_no_longer_in_force", format_literal(date - datetime.timedelta(1)))
            # A graph does not depend on the day of its build, so only a repeal that is already in the past counts.
            if (publication_date := act.published or act.date) and date <= publication_date:
                triples.add_triple(target_iri, "eli:in_force", format_term("eli:InForce-notInForce"))
    elif operation.type == "repeal" or (target.path and operation.type in ("amend", "renumber")):
        triples.add_link(iri, "nk:may_repeal", target_iri)
    elif operation.type == "insert" and is_exact and target.path and operation.position not in ("start", "end"):
        triples.add_link(iri, "nk:inserts", target_iri)


def _add_effect(triples: TripleBuffer, iri: str, effect: Effect, language: str, date_predicate: str) -> None:
    if effect.date:
        triples.add_triple(iri, date_predicate, format_literal(effect.date))
    if effect.condition:
        triples.add_triple(iri, "nk:condition", format_literal(effect.condition, language))
