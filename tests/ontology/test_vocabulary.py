import pytest
import rdflib
from rdflib.namespace import RDFS

import kg
from ontology import SHAPES_PATH, VOCABULARY_PATH
from ontology.namespaces import ELI, NK


def collect_terms(graph, namespace):
    return {term for triple in graph for term in triple if str(term).startswith(namespace)}


@pytest.fixture(scope="module")
def dump_and_shapes(demo_graph, tmp_path_factory):
    dump = kg.export(tmp_path_factory.mktemp("dump") / "demo.nt", graph=demo_graph)
    return rdflib.Graph().parse(dump) + rdflib.Graph().parse(SHAPES_PATH)


def test_every_term_in_use_is_defined_and_documented(dump_and_shapes):
    vocabulary = rdflib.Graph().parse(VOCABULARY_PATH)
    for term in collect_terms(dump_and_shapes + vocabulary, NK):
        assert vocabulary.value(term, RDFS.label), term
        assert vocabulary.value(term, RDFS.comment), term


def test_every_eli_term_is_in_eli_1_5(dump_and_shapes, data):
    eli = rdflib.Graph().parse(data / "standards" / "eli-1.5.owl", format="xml")
    assert collect_terms(dump_and_shapes + rdflib.Graph().parse(VOCABULARY_PATH), ELI) <= set(eli.subjects())
