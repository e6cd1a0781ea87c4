"""Update a graph and its dump from a directory of acts. The script is safe to run repeatedly.

Usage: python build_graph.py ACTS GRAPH DUMP [TARGETS...]
"""

import sys

import kg


def update_graph(acts, graph, dump, *targets):
    """Build and export the graph, and return the exit status."""
    try:
        summary = kg.build(acts, graph=graph, targets=targets)
        kg.export(dump, graph=graph)
    except (kg.InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(*summary.failures, *summary.notes, summary, sep="\n", file=sys.stderr)
    return 0 if summary.ok else 1


if __name__ == "__main__":
    sys.exit(update_graph(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
