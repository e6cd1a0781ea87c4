import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_demo_prints_answers_and_next_commands(nomokg):
    status, stdout, stderr = nomokg("demo")
    assert status == 0
    assert "6 acts" in stderr
    assert "ΔΗΜΟΣ ΛΕΥΚΟΠΕΤΡΑΣ" in stdout
    assert "Try next" in stdout
    assert nomokg("validate", "--graph", "demo-graph")[0] == 0


def test_build_reports_each_invalid_file_and_continues(nomokg, example):
    files = {"empty.txt": b"", "image.txt": b"\x89PNG\0\0\0\r" * 9, "list.txt": b"Milk and eggs", "cut.zip": b"PK"}
    for name, content in files.items():
        Path(name).write_bytes(content)
    status, stdout, stderr = nomokg("build", *files, "absent.txt", example("irish"))
    assert status == 1
    assert stdout == ""
    *errors, summary = stderr.splitlines()
    assert [line.split(": ")[1] for line in errors] == sorted([*files, "absent.txt"])
    assert "1 file read, 5 failed" in summary
    assert "ie/si/2024/9901" in nomokg("query", "acts")[1]


def test_pair_option_accepts_files_and_keys(nomokg, example):
    english, french = example("directive.en"), example("luxembourg")
    pairs = ["--pair", english, example("irish"), "--pair", "32023L9901", "lu/loi/2024-06-23"]
    status, _, stderr = nomokg("build", english, example("irish"), french, *pairs)
    assert status == 1
    assert stderr.count("error:") == 1
    assert "pair 32023L9901 lu/loi/2024-06-23: comparing two languages" in stderr


def test_query_supports_each_output_format(nomokg, demo_graph):
    arguments = ("query", "cited-acts", "--param", "act=gr/law/2023/9900", "--graph", demo_graph)
    results = json.loads(nomokg(*arguments, "--format", "json")[1])
    assert results["results"]["bindings"][0]["key"] == {"type": "literal", "value": "gr/law/2015/9800"}
    assert nomokg(*arguments, "--format", "CSV")[1].splitlines()[1].startswith("gr/law/2015/9800,")
    assert nomokg("query", "ASK {}", "--graph", demo_graph)[1] == "true\n"
    assert "--param directive=" in nomokg("query", "--list")[1]


def test_read_prints_documented_json(nomokg, example):
    (act,) = json.loads(nomokg("read", example("2023"), "--format", "json")[1])["acts"]
    assert act["key"] == "gr/law/2023/9900"
    assert act["language"] == "el"
    assert act["date"] == "2023-09-12"
    article = {"kind": "article", "label": "2", "number": "Άρθρο 2", "heading": "Μητρώο κρηνών", "text": ""}
    assert article in act["provisions"]


def test_annotate_prints_one_line_per_input_line(nomokg, monkeypatch):
    lines = '{"text": "ν. 1/2000"}\n{"text": ""}\n'.encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines)))
    status, stdout, _ = nomokg("annotate", "-")
    assert status == 0
    assert [len(json.loads(line)["mentions"]) for line in stdout.splitlines()] == [1, 0]


def test_transpose_writes_matched_and_unmatched_rows(nomokg, example):
    assert nomokg("transpose", example("directive.en"), example("irish"), "-o", "table.csv")[0] == 0
    with Path("table.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:4] == ["directive_provision", "national_act", "national_provision", "score"]
    assert rows[1][:3] == ["2.1", "ie/si/2024/9901", "3.1"]
    assert rows[-2][:4] == ["5", "", "", ""]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["query", "acts"], 1, "no graph"),
        (["validate"], 1, "no graph"),
        (["export", "dump.doc"], 2, "must end in"),
        (["build"], 2, "specify the files"),
        (["build", "a.txt", "--base-iri", "law"], 2, "base"),
        (["build", "a.txt", "--matcher", "guess"], 2, "unknown matcher"),
        (["query", "cited-by", "--param", "act"], 2, "NAME=VALUE"),
        (["read", "."], 1, "no act"),
        (["transpose", "@irish", "@directive.en"], 1, "name the directive first"),
        (["transpose", "@directive.en", "@irish", "--method", "guess"], 2, "unknown method"),
        (["transpose", "@directive.en", "@irish", "-o", "absent/t.csv"], 1, "absent/t.csv"),
    ],
)
def test_error_prints_one_line_and_sets_exit_status(nomokg, example, arguments, status, message):
    actual_status, stdout, stderr = nomokg(
        *(example(argument[1:]) if argument[0] == "@" else argument for argument in arguments)
    )
    assert actual_status == status
    assert stdout == ""
    assert message in stderr
    assert len(stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("call", "excluded_modules"),
    [
        ("kg.query('acts', graph=sys.argv[1])", "onnxruntime scipy rdflib"),
        ("list(kg.annotate_lines([{'text': 'ο Δήμος Βέροιας'}]))", "tensorflow keras gensim onnx"),
    ],
)
def test_does_not_import_unused_libraries(demo_graph, call, excluded_modules):
    script = f"import sys, kg, kg.cli.main; {call}; print(*sys.modules)"
    loaded_modules = subprocess.check_output([sys.executable, "-c", script, demo_graph], text=True)
    assert set(loaded_modules.split()).isdisjoint(excluded_modules.split())


@pytest.mark.parametrize("index", [0, 1, 4])
def test_verbose_prints_log_records_at_any_position(nomokg, demo_graph, index):
    arguments = ["query", "ASK {}", "--graph", demo_graph]
    status, stdout, stderr = nomokg(*arguments[:index], "--verbose", *arguments[index:])
    assert status == 0
    assert stdout == "true\n"
    assert "DEBUG kg.api.query: Running the query" in stderr
    assert nomokg(*arguments)[2] == ""


def test_verbose_prints_traceback_with_causes(nomokg, demo_graph):
    status, _, stderr = nomokg("query", "SELECT {", "--graph", demo_graph, "--verbose")
    assert status == 1
    assert "\nSyntaxError: " in stderr
    assert "was the direct cause of the following exception" in stderr
    assert stderr.splitlines()[-1].startswith("error: the query: SPARQL syntax error")


@pytest.mark.parametrize("index", [0, 1, 2])
def test_verbose_is_accepted_around_subcommand_names(nomokg, index):
    arguments = ["evaluate", "transposition", "absent"]
    status, _, stderr = nomokg(*arguments[:index], "--verbose", *arguments[index:])
    assert status == 1
    assert "Traceback" in stderr


@pytest.mark.parametrize(
    "arguments",
    [["export", "--only"], ["fetch", "--format"], ["train", "ner", "--shapes"], ["train", "ner", "--architecture"]],
)
def test_help_lists_choices_of_literal_options(nomokg, arguments):
    """Typer does not find the choices if the option's `Literal` is defined by a `type` statement."""
    help_text = nomokg(*arguments[:-1], "--help")[1]
    assert re.search(rf"{arguments[-1]} [<\[][a-z|-]+[>\]]", help_text)
