"""The `demo` command."""

import shlex

import kg
from kg.api.demo import DEMO_GRAPH_DIRECTORY
from kg.cli.commands.query import print_answer
from kg.cli.console import print_build_summary, show_progress
from kg.cli.options import GraphOption


def run_demo(graph: GraphOption = DEMO_GRAPH_DIRECTORY) -> None:
    """Build the invented example acts and run some queries on them."""
    with show_progress() as progress:
        summary, answers = kg.demo(graph=graph, progress=progress)
    print_build_summary(summary)
    graph_option = f"--graph {shlex.quote(str(graph))}"
    for name, answer in answers.items():
        definition = kg.named_queries()[name]
        params = "".join(f" --param {shlex.quote(f'{key}={value}')}" for key, value in definition.example.items())
        print(f"\n{definition.description}\n$ nomokg query {name}{params} {graph_option}")
        print_answer(answer, "table")
    print("\nThese acts are invented. Try next:\n  nomokg query --list")
    print(f"  nomokg export demo.ttl {graph_option}\n  nomokg build YOUR_FILES... --targets YOUR_PLACES.ttl")
