"""nomokg's Python API: a function for each command.

Each name is imported on first use, so that a worker process which needs one subpackage does not load all of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kg.api.annotate import annotate as annotate
    from kg.api.annotate import annotate_lines as annotate_lines
    from kg.api.build import build as build
    from kg.api.conformity import Assessment as Assessment
    from kg.api.conformity import assess as assess
    from kg.api.conformity import assessments as assessments
    from kg.api.conformity import conformity as conformity
    from kg.api.consolidate import consolidate as consolidate
    from kg.api.consolidate import format_consolidation as format_consolidation
    from kg.api.demo import demo as demo
    from kg.api.evaluate.citations import evaluate_citations as evaluate_citations
    from kg.api.evaluate.linking import evaluate_linking as evaluate_linking
    from kg.api.evaluate.ner import NerEvaluation as NerEvaluation
    from kg.api.evaluate.ner import evaluate_ner as evaluate_ner
    from kg.api.evaluate.scores import Evaluation as Evaluation
    from kg.api.evaluate.transposition import agreement as agreement
    from kg.api.evaluate.transposition import evaluate_transposition as evaluate_transposition
    from kg.api.export import export as export
    from kg.api.fetch import FetchSummary as FetchSummary
    from kg.api.fetch import fetch as fetch
    from kg.api.find import find as find
    from kg.api.import_reviews import ImportResult as ImportResult
    from kg.api.import_reviews import import_reviews as import_reviews
    from kg.api.publish import publish as publish
    from kg.api.query import Answer as Answer
    from kg.api.query import query as query
    from kg.api.read import read as read
    from kg.api.remove import remove as remove
    from kg.api.review import Review as Review
    from kg.api.review import review as review
    from kg.api.review import reviews as reviews
    from kg.api.search import Hit as Hit
    from kg.api.search import search as search
    from kg.api.train import train_embeddings as train_embeddings
    from kg.api.train import train_ner as train_ner
    from kg.api.train_transposition import train_transposition as train_transposition
    from kg.api.transpose import transpose as transpose
    from kg.api.validate import Validation as Validation
    from kg.api.validate import validate as validate
    from kg.correlation.conflicts import ConflictError as ConflictError
    from kg.pipeline.summary import BuildSummary as BuildSummary
    from kg.server.serve import serve as serve
    from kg.storage.text_search import ProvisionHit as ProvisionHit
    from legislation.amendments.history import ConsolidatedAct as ConsolidatedAct
    from legislation.errors import InputError as InputError
    from legislation.errors import UsageError as UsageError
    from legislation.model import Act as Act
    from legislation.model import Coverage as Coverage
    from legislation.model import Provision as Provision
    from queries import named_queries as named_queries
    from similarity.table import CorrelationRow as CorrelationRow
    from similarity.table import CorrelationTable as CorrelationTable
else:
    _EXPORTS = {
        "kg.api.annotate": ["annotate", "annotate_lines"],
        "kg.api.build": ["build"],
        "kg.api.remove": ["remove"],
        "kg.api.conformity": ["Assessment", "assess", "assessments", "conformity"],
        "kg.api.consolidate": ["consolidate", "format_consolidation"],
        "kg.api.demo": ["demo"],
        "kg.api.evaluate.citations": ["evaluate_citations"],
        "kg.api.evaluate.linking": ["evaluate_linking"],
        "kg.api.evaluate.ner": ["NerEvaluation", "evaluate_ner"],
        "kg.api.evaluate.scores": ["Evaluation"],
        "kg.api.evaluate.transposition": ["agreement", "evaluate_transposition"],
        "kg.api.export": ["export"],
        "kg.api.fetch": ["FetchSummary", "fetch"],
        "kg.api.find": ["find"],
        "kg.api.import_reviews": ["ImportResult", "import_reviews"],
        "kg.api.publish": ["publish"],
        "kg.api.query": ["Answer", "query"],
        "kg.api.read": ["read"],
        "kg.api.review": ["Review", "review", "reviews"],
        "kg.api.search": ["Hit", "search"],
        "kg.api.train": ["train_embeddings", "train_ner"],
        "kg.api.train_transposition": ["train_transposition"],
        "similarity.table": ["CorrelationRow", "CorrelationTable"],
        "kg.api.transpose": ["transpose"],
        "kg.api.validate": ["Validation", "validate"],
        "kg.correlation.conflicts": ["ConflictError"],
        "kg.pipeline.summary": ["BuildSummary"],
        "kg.server.serve": ["serve"],
        "kg.storage.text_search": ["ProvisionHit"],
        "legislation.amendments.history": ["ConsolidatedAct"],
        "legislation.errors": ["InputError", "UsageError"],
        "legislation.model": ["Act", "Coverage", "Provision"],
        "queries": ["named_queries"],
    }
    _MODULE_BY_NAME = {name: module for module, names in _EXPORTS.items() for name in names}
    __all__ = sorted(_MODULE_BY_NAME)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_BY_NAME:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module(_MODULE_BY_NAME[name]), name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
