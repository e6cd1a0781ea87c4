import shutil

import pytest
from pyoxigraph import Store

import kg
from kg.api import validate as validate_module
from kg.storage.checksums import write_checksums
from kg.storage.graph_directory import GraphDirectory
from ontology.namespaces import PREFIXES

SHIFT_OFFSETS = """DELETE { ?r nk:begins ?old } INSERT { ?r nk:begins ?new }
WHERE { ?r nk:begins ?old BIND (?old + 1 AS ?new) }"""


def test_example_graph_is_valid(demo_graph):
    validation = kg.validate(graph=demo_graph)
    assert validation.problems == []
    assert validation.resources > 100


def test_result_is_independent_of_batches_and_processes(demo_graph, monkeypatch):
    expected = kg.validate(graph=demo_graph)
    monkeypatch.setattr(validate_module, "_BATCH_SIZE", 5)
    monkeypatch.setattr(validate_module, "_MIN_PARALLEL_RESOURCE_COUNT", 1)
    assert kg.validate(graph=demo_graph) == expected


@pytest.mark.parametrize(
    ("update", "problem"),
    [
        (SHIFT_OFFSETS, "offsets"),
        ("DELETE { ?m nk:method ?x } WHERE { ?m a nk:Match ; nk:method ?x }", "ontology#method"),
        ("DELETE WHERE { ?p nk:has_reference ?r }", "belongs to 0 provisions"),
        ("INSERT { ?a eli:cites <urn:x:nothing> } WHERE { ?a eli:id_local ?key }", "ontology#cites"),
    ],
)
def test_reports_corrupted_graph(demo_graph, tmp_path, update, problem):
    graph = shutil.copytree(demo_graph, tmp_path / "graph")
    store = Store(str(GraphDirectory(graph).get_current_version() / "store"))
    store.update(update, prefixes=PREFIXES)
    del store
    write_checksums(GraphDirectory(graph).get_current_version(), {})
    problems = kg.validate(graph=graph).problems
    assert problems
    assert all(problem in line for line in problems)
