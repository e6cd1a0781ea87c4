import json

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.storage.graph_directory import GraphDirectory


def test_leased_version_is_retained_until_released(tmp_path):
    kg.build(EXAMPLES_DIRECTORY / "acts", graph=tmp_path / "graph")
    directory = GraphDirectory(tmp_path / "graph")
    with directory.lease_current_version() as version:
        record_names = [act.record_name for source in directory.read_manifest().sources.values() for act in source.acts]
        for key in ("gr/law/2023/9900", "gr/law/2024/9901", "gr/pd/2024/901"):
            kg.remove(key, graph=directory.path)
        assert all(json.loads(directory.read_object(name)) for name in record_names)
        assert len(directory.open_store(version)) > len(directory.open_store())
    kg.remove("lu/loi/2024-06-23", graph=directory.path)
    assert not version.exists()
    assert not all(map(directory.has_object, record_names))
