import gzip

import pytest
import rdflib

import kg


@pytest.mark.parametrize("suffix", ["ttl", "nq", "jsonld", "rdf", "ttl.gz"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_each_format_contains_the_same_triples(demo_graph, tmp_path, suffix):
    content = kg.export(tmp_path / f"dump.{suffix}", graph=demo_graph).read_bytes()
    rdf_format = {"nq": "nt", "jsonld": "json-ld", "rdf": "xml"}.get(suffix, "turtle")
    content = gzip.decompress(content) if suffix.endswith("gz") else content
    expected = rdflib.Graph().parse(kg.export(tmp_path / "dump.nt", graph=demo_graph))
    assert set(rdflib.Graph().parse(data=content, format=rdf_format)) == set(expected)
