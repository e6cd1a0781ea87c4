"""Serializes a consolidated act as text, as JSON and as an HTML redline."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from kg.reports.html_writer import render_template
from legislation.amendments.history import ConsolidatedAct, get_article_names, group_units, index_articles
from legislation.amendments.redline import RedlineSegment, compare_lines, format_unit_heading, format_unit_lines


class _RedlineSection(NamedTuple):
    """A top-level provision. `name` is empty unless it is an article, and `status` is empty if it is unchanged."""

    name: str
    label: str
    status: str
    heading: list[RedlineSegment]
    text: list[RedlineSegment]


def describe_operations(consolidated: ConsolidatedAct) -> Iterator[dict[str, Any]]:
    """Yield a JSON object for each operation and each article that it concerns."""
    articles = index_articles(consolidated.base) | index_articles(consolidated.act)
    for result in consolidated.results:
        operation, target = result.operation, result.operation.target
        for name in get_article_names(result) or (None,):
            yield {
                "type": operation.type,
                "article": articles[name][0].label if name in articles else name and name.lower(),
                "source": operation.source_key,
                "applied": result.applied,
                **({} if result.applied else {"reason": result.reason}),
                "pending": result.is_pending,
                "target": target.format_path(),
                "words": target.words or None,
                "wording": operation.wording or None,
                "date": operation.effect.date and operation.effect.date.isoformat(),
                "condition": operation.effect.condition or None,
                "source_provision": " ".join(" ".join(step) for step in operation.evidence.address),
                "instruction": operation.evidence.text,
            }


def to_json(consolidated: ConsolidatedAct, read_output: dict[str, Any]) -> str:
    """Return `read_output`, which is the JSON of `read` for the amended act, with the notice and the operations."""
    for provision, fields in zip(consolidated.act.provisions, read_output["acts"][0]["provisions"], strict=True):
        if provision.kind == "article" and (name := provision.address[-1][1]) in consolidated.marks:
            fields["marks"] = consolidated.marks[name]
        if provision.kind == "article" and name in consolidated.repealed_articles:
            fields["repealed"] = True
    document = {
        "notice": consolidated.notice,
        "date": consolidated.date and consolidated.date.isoformat(),
        "amending_acts": [act.key for act in consolidated.amending_acts],
        "warnings": consolidated.warnings,
        **read_output,
        "operations": list(describe_operations(consolidated)),
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def collect_general_notes(consolidated: ConsolidatedAct) -> list[str]:
    """Return the warnings, and the marks that belong to no article of the amended act."""
    articles = index_articles(consolidated.act)
    notes = [f"Warning: {warning}." for warning in consolidated.warnings]
    for name, marks in consolidated.marks.items():
        notes += [f"Article {name.lower()}: {mark}" if name else mark for mark in marks if name not in articles]
    return notes


def to_text(consolidated: ConsolidatedAct) -> str:
    blocks = ["\n".join(f"[{note}]" for note in (consolidated.notice, *collect_general_notes(consolidated)))]
    for unit in group_units(consolidated.act):
        kind, name = unit[0].address[0]
        notes = consolidated.marks.get(name, []) if kind == "article" else []
        if kind == "article" and name in consolidated.repealed_articles:
            notes = ["Repealed.", *notes]
        lines = (format_unit_heading(unit), *(f"[{note}]" for note in notes), *format_unit_lines(unit))
        blocks.append("\n".join(filter(None, lines)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def to_html(consolidated: ConsolidatedAct) -> str:
    return render_template(
        "redline.html",
        consolidated=consolidated,
        notes=collect_general_notes(consolidated),
        sections=list(_build_sections(consolidated)),
        operations=list(describe_operations(consolidated)),
    )


def _build_sections(consolidated: ConsolidatedAct) -> Iterator[_RedlineSection]:
    old_units = {unit[0].address[0]: unit for unit in group_units(consolidated.base)}
    for unit in group_units(consolidated.act):
        kind, name = unit[0].address[0]
        old_unit = old_units.get((kind, name), ())
        heading = compare_lines([format_unit_heading(old_unit)] if old_unit else [], [format_unit_heading(unit)])
        text = compare_lines(format_unit_lines(old_unit), format_unit_lines(unit))
        status = "amended" if any(segment.kind != "equal" for segment in (*heading, *text)) else ""
        if kind == "article" and name in consolidated.repealed_articles:
            status = "repealed"
        name = name if kind == "article" else ""
        yield _RedlineSection(name, unit[0].label, status if old_unit else "inserted", heading, text)
