"""The list of directives, and a directive's coverage by country."""

from collections import Counter, defaultdict
from typing import NamedTuple

from starlette.responses import Response

from kg.correlation.act_pairs import find_paired_acts, load_act_pairs
from kg.correlation.reviewed_table import ReviewedTable, build_country_tables
from kg.server.http.responses import create_redirect
from kg.server.views.act_summary import ActSummary, get_country_name, resolve_act, summarize_act
from kg.server.views.page_request import PageRequest
from kg.server.views.pagination import select_page
from kg.storage.snapshot import Snapshot


class NationalMeasure(NamedTuple):
    """A national act, with the number of its matches for each status."""

    act: ActSummary
    is_declared: bool
    is_compared: bool
    status_counts: Counter[str]


class CountryCoverage(NamedTuple):
    """`table` is None if the graph lacks the directive's text."""

    name: str
    measures: list[NationalMeasure]
    table: ReviewedTable | None


def render_directive_list(request: PageRequest, snapshot: Snapshot) -> Response:
    entries_by_iri = snapshot.act_index.entries_by_iri
    stored_iris = {iri for iri, entries in entries_by_iri.items() if any(e.is_directive for e in entries.values())}
    predicates = ("eli:transposes", "nk:compared_with")
    paired_iris = {iri for predicate in predicates for _, iri in snapshot.iter_subject_objects(predicate)}
    keys = {iri: key for iri in stored_iris | paired_iris if (key := snapshot.get_value(iri, "eli:id_local"))}
    iris = sorted(keys, key=lambda iri: (iri in stored_iris, iri in paired_iris, keys[iri][1:]), reverse=True)
    page = select_page(request, iris)
    rows = [(summarize_act(snapshot, iri), len(find_paired_acts(snapshot, iri))) for iri in page.items]
    return request.render_html("directives", page=page, rows=rows)


def render_directive(request: PageRequest, snapshot: Snapshot, name: str) -> Response:
    directive = resolve_act(request, snapshot, name)
    pairs = {pair.act.iri: pair for pair in load_act_pairs(snapshot, directive.iri)}
    acts_by_country = defaultdict(list)
    for iri in sorted({*pairs, *find_paired_acts(snapshot, directive.iri)}):
        acts_by_country[get_country_name(snapshot, iri) or "Unknown country"].append(iri)
    if not (acts_by_country or directive.is_directive or directive.name.startswith("Directive")):
        return create_redirect(directive.build_url(request))

    original_iri = snapshot.get_value(directive.iri, "eli:consolidates") or directive.iri
    declaring_iris = set(snapshot.find_subjects("eli:transposes", original_iri))
    tables = build_country_tables(snapshot, list(pairs.values()), include_notes=False)
    table_by_act = {pair.act.iri: table for table in tables for pair in table.pairs}
    status_counts = defaultdict[str, Counter[str]](Counter)
    for match in (match for table in tables for row in table.rows for match in row.matches):
        status_counts[match.act.iri][match.status] += 1

    def describe_measure(iri: str) -> NationalMeasure:
        is_compared = iri in pairs and pairs[iri].is_compared
        return NationalMeasure(summarize_act(snapshot, iri), iri in declaring_iris, is_compared, status_counts[iri])

    countries = [
        CountryCoverage(name, list(map(describe_measure, iris)), table_by_act.get(iris[0]))
        for name, iris in sorted(acts_by_country.items())
    ]
    return request.render_html("directive", act=directive, countries=countries)
