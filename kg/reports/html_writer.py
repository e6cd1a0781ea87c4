"""Render self-contained HTML pages."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from kg.reports import report_content
from kg.reports.highlighter import highlight_row
from similarity import table as table_module
from similarity.registry import ALIGNER_METHODS

_ENVIRONMENT = Environment(
    loader=PackageLoader("kg.reports"), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def render_template(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)


def to_html(table: table_module.CorrelationTable) -> str:
    context = {"constants": table_module, "report": report_content, "highlight_row": highlight_row}
    return render_template("table.html", table=table, is_probability=table.method in ALIGNER_METHODS, **context)
