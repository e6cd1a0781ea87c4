import shutil

import pytest

import kg
from kg.storage.graph_directory import GraphDirectory


@pytest.mark.parametrize(
    "pattern", ["../../nomokg.json", "manifest.json", "decided.nt", "store/*.sst", "store/CURRENT"]
)
def test_refuses_to_start_with_remedy(nomokg, demo_graph, tmp_path, damage_file, pattern):
    graph = shutil.copytree(demo_graph, tmp_path / "graph")
    kg.review("32023L9901", "ie/si/2024/9901", "1", "1", verdict="accepted", graph=graph)
    damage_file(min(GraphDirectory(graph).get_current_version().glob(pattern)))
    status, _, messages = nomokg("serve", "--port", "0")
    assert status == 1
    assert "run `nomokg build --repair`" in messages


def test_responds_503_until_repaired(demo_graph, tmp_path, start_server):
    graph = shutil.copytree(demo_graph, tmp_path / "graph")
    client, parameters = start_server(graph, "--workers", "1"), {"query": "SELECT * { ?s ?p ?o }"}
    for path in GraphDirectory(graph).get_current_version().glob("store/*.sst"):
        with path.open("r+b") as file:
            file.write(bytes(100))
    assert client.get("/sparql", params=parameters).status_code == 503
    kg.build([], graph=graph)
    assert client.get("/sparql", params=parameters).status_code == 200
