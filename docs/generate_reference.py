"""Write the reference pages that are derived from the source. `make docs` runs this script."""

import inspect
import re
from annotationlib import Format
from collections.abc import Callable
from pathlib import Path

import kg
from ontology.reference import render_reference

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"
_API_INTRODUCTION = """# Python API

Each [command](commands.md) is a function in `kg`. Invalid input raises `kg.InputError`, and an invalid argument
raises its subclass `kg.UsageError`. A `progress` callback receives the name of the stage, the number of finished
items, and the total or `None`. `make docs` generates this page from the docstrings.
"""
_SECTION_HEADING = re.compile(r"^(Args|Attributes|Returns|Yields|Raises):\n", re.MULTILINE)


def render_signature(function: Callable[..., object]) -> str:
    """Render the parameters of `function`, with those defaults that are literals and without annotations."""
    parameters = []
    for parameter in inspect.signature(function, annotation_format=Format.STRING).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        default = "..." if callable(parameter.default) and parameter.default is not parameter.empty else None
        value = str(parameter.default) if isinstance(parameter.default, Path) else parameter.default
        parameters.append(parameter.name + ("" if value is parameter.empty else f"={default or repr(value)}"))
    return f"`kg.{function.__name__}({', '.join(parameters)})`"


def render_docstring(docstring: str) -> str:
    """Convert the sections of a Google-style docstring to Markdown."""
    summary, *sections = _SECTION_HEADING.split(docstring)
    blocks = [summary.strip()]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading in ("Returns", "Yields"):
            blocks.append(f"**{heading}:** {' '.join(body.split())}")
        else:
            entries = (" ".join(entry.split()) for entry in re.split(r"\n(?= {4}\S)", body))
            blocks.append(
                f"**{heading}:**\n\n" + "\n".join(re.sub(r"^([\w.]+):|^", _format_entry_name, e) for e in entries)
            )
    return "\n\n".join(blocks)


def _format_entry_name(match: re.Match[str]) -> str:
    return f"- `{match[1]}`:" if match[1] else "- "


def render_api_reference() -> str:
    """Render the functions and then the classes that `kg` exports."""
    blocks = [_API_INTRODUCTION.rstrip()]
    for title, is_class in (("Functions", False), ("Classes", True)):
        blocks.append(f"## {title}")
        for name in sorted(kg.__all__):
            if inspect.isclass(member := getattr(kg, name)) == is_class:
                signature = [] if is_class else [render_signature(member)]
                blocks += [f"### {name}", *signature, render_docstring(inspect.getdoc(member) or "")]
    return "\n\n".join(blocks) + "\n"


PAGES = {"api.md": render_api_reference, "vocabulary.md": render_reference}

if __name__ == "__main__":
    for file_name, render_page in PAGES.items():
        (REFERENCE_DIRECTORY / file_name).write_text(render_page(), encoding="utf-8")
