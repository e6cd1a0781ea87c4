"""Publishing is atomic: builds run in subprocesses and are stopped by a signal or by a file size limit."""

import resource
import shutil
import signal
import subprocess
import sys

import pytest

import kg
from kg.api.demo import EXAMPLES_DIRECTORY

# Runs a command, and sends itself `signal_number` before file system operation number `step`.
SIGNALING_SCRIPT = """
import itertools, os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
from kg.cli.main import main
signal_number, step, *arguments = sys.argv[1:]
steps = itertools.count()
def send_signal(event, details):
    if event in ("os.rename", "os.remove", "os.mkdir") and next(steps) == int(step):
        os.kill(os.getpid(), int(signal_number))
sys.addaudithook(send_signal)
main(arguments)
"""


def export_dump(graph):
    return kg.export(graph.parent / "dump.nt", graph=graph).read_bytes()


@pytest.fixture(scope="module")
def graph_and_dumps(tmp_path_factory, example):
    """A graph with a review decision, and its dumps before and after adding one act."""
    graph = tmp_path_factory.mktemp("crashes") / "graph"
    kg.build([example("directive.en"), example("irish")], graph=graph)
    kg.review("32023L9901", "ie/si/2024/9901", "1", "1", verdict="accepted", graph=graph)
    extended_graph = shutil.copytree(graph, graph.with_name("grown"))
    kg.build(example("luxembourg"), graph=extended_graph)
    return graph, export_dump(graph), export_dump(extended_graph)


def run_command(*arguments, **options):
    command = [sys.executable, "-B", "-c", SIGNALING_SCRIPT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize(("signal_number", "stride"), [(signal.SIGKILL, 2), (signal.SIGINT, 5)])
def test_signal_at_any_step_leaves_old_or_new_version(graph_and_dumps, example, tmp_path, signal_number, stride):
    original_graph, old_dump, new_dump = graph_and_dumps
    observed_dumps = set()
    for step in range(0, 200, stride):
        graph = shutil.copytree(original_graph, tmp_path / str(step))
        result = run_command(int(signal_number), step, "build", example("luxembourg"), "--graph", graph)
        observed_dumps.add(export_dump(graph))
        assert "Traceback" not in result.stderr
        if result.returncode == 0 or new_dump in observed_dumps:
            break
        kg.build(example("luxembourg"), graph=graph)
        assert export_dump(graph) == new_dump
    assert observed_dumps == {old_dump, new_dump}


@pytest.mark.parametrize("max_file_bytes", [500, 20_000])
def test_full_disk_reports_error_and_keeps_previous_version(graph_and_dumps, tmp_path, max_file_bytes):
    def set_file_size_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))

    graph = shutil.copytree(graph_and_dumps[0], tmp_path / "graph")
    result = run_command(0, -1, "build", EXAMPLES_DIRECTORY / "acts", "--graph", graph, preexec_fn=set_file_size_limit)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert result.stderr.startswith("error: ")
    assert export_dump(graph) == graph_and_dumps[1]
    assert kg.build(EXAMPLES_DIRECTORY / "acts", graph=graph).ok
