import inspect
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from annotationlib import Format
from pathlib import Path

import pytest
import typer

import kg
from kg.cli.main import app

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs" / "reference"
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
GLOBAL_OPTIONS = {"--graph", "--verbose"}


def get_page_id(page):
    return page.relative_to(ROOT).as_posix()


def find_code_blocks(page, languages="sh|python"):
    return re.findall(rf"```({languages})\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def find_undocumented_options(command, text):
    options = {option for parameter in command.params for option in parameter.opts if option.startswith("--")}
    return [option for option in options - GLOBAL_OPTIONS if option not in text]


@pytest.mark.parametrize("page", [page for page in PAGES if find_code_blocks(page)], ids=get_page_id)
def test_examples_run(nomokg, capsys, page):
    shutil.copytree(ROOT / "examples", "examples")
    for language, block in find_code_blocks(page):
        if language == "python":
            exec(block, {})
            assert capsys.readouterr().out
        for line in re.findall(r"^nomokg (.*)", block, re.MULTILINE):
            status, output, _ = nomokg(*shlex.split(line))
            assert status == 0, line
            assert len(output.splitlines()) > 2 or not line.startswith("query"), line
        for line in re.findall(r"^python (.*)", block, re.MULTILINE):
            subprocess.run([sys.executable, *shlex.split(line)], check=True)


def test_example_jurisdiction_is_read_as_documented(tmp_path):
    (_, act_text), (_, jurisdiction_text) = find_code_blocks(ROOT / "docs/development/extending.md", "text|toml")
    shutil.copytree(ROOT / "legislation", tmp_path / "legislation")
    (tmp_path / "legislation/jurisdictions/im.toml").write_text(jurisdiction_text, encoding="utf-8")
    (tmp_path / "fountains.txt").write_text(act_text, encoding="utf-8")
    script = "import kg; (act,) = kg.read('fountains.txt'); print(act.key, *(p.label for p in act.provisions))"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output.split() == ["im/act/2024/99", "1", "1.1", "1.2", "2"]


def test_every_command_and_option_is_documented():
    manual = (REFERENCE / "commands.md").read_text(encoding="utf-8")
    all_pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, command in typer.main.get_command(app).commands.items():
        section = manual.split(f"\n## {name}\n")[1].split("\n## ")[0]
        assert find_undocumented_options(command, section) == []
        for subcommand_name, subcommand in getattr(command, "commands", {}).items():
            assert find_undocumented_options(subcommand, all_pages) == []
            assert callable(getattr(kg, f"{name}_{subcommand_name}"))
        assert hasattr(command, "commands") or callable(getattr(kg, name.replace("-", "_")))


def test_every_named_query_is_documented():
    page = (REFERENCE / "queries.md").read_text(encoding="utf-8")
    assert [name for name in kg.named_queries() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("name", [name for name in kg.__all__ if name.islower()])
def test_api_docstring_names_every_parameter(name):
    function = getattr(kg, name)
    docstring = inspect.getdoc(function)
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters
    assert [parameter for parameter in parameters if f"\n    {parameter}:" not in docstring] == []
    assert "\nReturns:" in docstring or "\nYields:" in docstring
    assert "\nRaises:" in docstring or not parameters


def test_generated_pages_are_current():
    for file_name, render_page in runpy.run_path(ROOT / "docs" / "generate_reference.py")["PAGES"].items():
        assert (REFERENCE / file_name).read_text(encoding="utf-8") == render_page(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=get_page_id)
def test_links_resolve(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else ()
        anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
        assert not anchor or anchor in anchors, f"{file}#{anchor}"
