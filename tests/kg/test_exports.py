import ast
import subprocess
import sys
from pathlib import Path

import pytest

import kg


def test_import_loads_no_subpackage():
    script = "import sys, kg; print(*(name for name in sys.modules if name.startswith(('kg.', 'legislation'))))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_runtime_exports_equal_typed_exports():
    nodes = ast.walk(ast.parse(Path(kg.__file__).read_text("utf-8")))
    assert sorted(node.asname for node in nodes if isinstance(node, ast.alias) and node.asname) == kg.__all__


@pytest.mark.parametrize("name", kg.__all__)
def test_export_is_listed_and_importable(name):
    assert name in dir(kg)
    assert getattr(kg, name).__name__ == name


def test_unknown_name_raises_attribute_error():
    assert not hasattr(kg, "unknown")
