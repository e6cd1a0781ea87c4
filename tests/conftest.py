import io
import os
import zipfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kg
from kg.api.demo import EXAMPLES_DIRECTORY
from kg.cli.main import main
from legislation.reader.acts import read_acts
from legislation.reader.overrides import Overrides

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_caches(tmp_path_factory):
    """Hide the user's downloaded models from the tests, and disable downloads."""
    cache_directory = str(tmp_path_factory.mktemp("cache"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("HF_HUB_CACHE", cache_directory)
        patch.setenv("NOMOKG_CACHE", cache_directory)
        patch.delenv("NOMOKG_ENCODER", raising=False)
        yield


@pytest.fixture(scope="session")
def data():
    """The public data sets that docs/evaluation/data-sets.md lists."""
    directory = Path(os.environ.get("NOMOKG_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not directory.is_dir():
        pytest.skip("the public data sets are absent; set NOMOKG_DATA to their directory")
    return directory


@pytest.fixture(scope="session")
def example():
    """`example("irish")` is the path of the one example act with that word in its name."""

    def find_example(word):
        (path,) = (EXAMPLES_DIRECTORY / "acts").glob(f"*{word}*")
        return path

    return find_example


@pytest.fixture(scope="session")
def example_targets():
    return sorted((EXAMPLES_DIRECTORY / "targets").iterdir())


@pytest.fixture(scope="session")
def demo_graph(tmp_path_factory):
    """Read-only: tests that change a graph build their own."""
    graph = tmp_path_factory.mktemp("demo") / "graph"
    kg.demo(graph=graph)
    return graph


@pytest.fixture(scope="session")
def read_text_acts():
    return lambda text, **options: read_acts(text.encode(), "act", Overrides(**options))


@pytest.fixture(scope="session")
def format_outline():
    """An act's provisions of the given kinds, each as "kind label: text"."""

    def format_provisions(act, *kinds):
        provisions = (p for p in act.provisions if p.kind in kinds or not kinds)
        return [
            f"{p.kind} {p.label}".strip() + f": {p.heading} {p.text}".replace("  ", " ").rstrip() for p in provisions
        ]

    return format_provisions


@pytest.fixture(scope="session")
def create_zip():
    def pack_files(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return pack_files


@pytest.fixture(scope="session")
def read_sample():
    """The bytes of an invented act in `tests/samples`."""
    return lambda name: (Path(__file__).parent / "samples" / name).read_bytes()


@pytest.fixture
def nomokg(capsys, tmp_path, monkeypatch):
    """Runs the command in an empty directory, and returns its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        with pytest.raises(SystemExit) as exit_info:
            main([str(argument) for argument in arguments])
        return exit_info.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture(scope="session")
def write_act():
    """Writes an invented Irish act with one section for each of `sections`, and returns its path."""

    def write_file(path, number=9, title="Water", sections=("Water is tested monthly.", "Wells are kept covered.")):
        lines = (f"{index}. {text}\n" for index, text in enumerate(sections, 1))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Number {number} of 2024\n{title} Act 2024\n{''.join(lines)}", encoding="utf-8")
        return path

    return write_file


@pytest.fixture(scope="session")
def list_keys():
    return lambda graph: sorted(row["key"] for row in kg.query("acts", graph=graph).rows)


@pytest.fixture(scope="session")
def export_text():
    return lambda graph: kg.export(graph.parent / "dump.nt", graph=graph).read_text(encoding="utf-8")


@pytest.fixture(params=["truncated", "emptied", "flipped", "deleted"])
def damage_file(request):
    """Damages a file in each of four ways. Other hard links to the file are not affected."""

    def replace_content(path):
        data, middle = path.read_bytes(), path.stat().st_size // 2
        flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
        path.unlink()
        if request.param != "deleted":
            path.write_bytes({"truncated": data[:middle], "emptied": b"", "flipped": flipped}[request.param])

    return replace_content
