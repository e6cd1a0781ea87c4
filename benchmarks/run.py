"""Run the speed benchmarks and write their figures into docs/evaluation/speed.md.

Usage: python benchmarks/run.py DATA [NAME...] [--work-directory DIR]
"""

import argparse
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from figures import BenchmarkContext

PAGE = Path(__file__).parents[1] / "docs" / "evaluation" / "speed.md"
HEADER = "| Job | nomokg | Alternative | Ratio | Target |\n|---|---|---|---|---|\n"
# The page has a marker for each benchmark's table, and the benchmarks run in that order.
TABLE = re.compile(r"<!-- (\w+) -->\n(?:\|.*\n)*")


def render_table(name, context):
    rows = []
    for figure in import_module(name).run_benchmark(context):
        rows.append(f"| {' | '.join(figure)} |\n")
        print(rows[-1], end="", flush=True)
    return f"<!-- {name} -->\n{HEADER}{''.join(rows)}"


def main():
    benchmark_names = TABLE.findall(PAGE.read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(benchmark_names)}; all if none is given")
    parser.add_argument("--work-directory", type=Path, help="keep unpacked data and the graph here")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(benchmark_names):
        parser.error(f"unknown benchmark {min(unknown)}")
    with tempfile.TemporaryDirectory() as temporary_directory:
        context = BenchmarkContext(
            arguments.data.resolve(), (arguments.work_directory or Path(temporary_directory)).resolve()
        )
        context.work_directory.mkdir(parents=True, exist_ok=True)
        for name in arguments.names or benchmark_names:
            # Each benchmark runs in a new process, so that it shares no imports or memory with another.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                table = process.submit(render_table, name, context).result()
            page = PAGE.read_text(encoding="utf-8")
            (old_table,) = (match[0] for match in TABLE.finditer(page) if match[1] == name)
            PAGE.write_text(page.replace(old_table, table), encoding="utf-8")


if __name__ == "__main__":
    main()
