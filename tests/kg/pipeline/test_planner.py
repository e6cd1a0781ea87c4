import json

import kg

IRISH_ACT_TEXT = """S.I. No. 5/2032 - Kites Regulations 2032
I, A Minister, for the purpose of giving effect to Directive (EU) 2031/77, make these regulations:
1. These Regulations concern kites.
2. A flyer shall hold the line of the kite.
5. Wind is free.
6. So is air.
"""


def test_pairs_consolidated_text_until_original_is_built(tmp_path, read_sample, nomokg):
    graph = tmp_path / "graph"
    for name in ("formex-consolidated.xml", "formex-act.xml", "normattiva.xml"):
        (tmp_path / name).write_bytes(read_sample(name))
    (tmp_path / "si.txt").write_text(IRISH_ACT_TEXT)

    def query_matches():
        rows = kg.query("correlation-table", {"directive": "32031L0077"}, graph=graph).rows
        return [(row["directive_provision"], row["national_provision"]) for row in rows]

    summary = kg.build(["formex-consolidated.xml", "normattiva.xml", "si.txt"], graph=graph)
    assert "ie/si/2032/5 (articles 3–4 not found)" in " ".join(summary.notes)
    assert [row["key"] for row in kg.query("incomplete-acts", graph=graph).rows] == ["ie/si/2032/5"]
    assert ("3", "2") in query_matches()

    assert kg.build("formex-act.xml", graph=graph).acts == 4
    assert ("2.1", "2") in query_matches()
    originals = kg.query("SELECT ?key { ?text eli:consolidates/eli:id_local ?key } ORDER BY ?key", graph=graph)
    assert [row["key"] for row in originals.rows] == ["32031L0077", "it/dlgs/2031/9"]
    assert kg.validate(graph=graph).ok
    assert kg.remove("it/dlgs/2031/9", graph=graph).acts == 3

    read_output = json.loads(nomokg("read", "si.txt", "--format", "json")[1])
    assert read_output["acts"][0]["gaps"] == ["articles 3–4 not found"]
    assert read_output["files"][0]["share_kept"] == 1
