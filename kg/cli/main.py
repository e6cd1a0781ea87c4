"""The entry point of the `nomokg` command."""

import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperCommand, TyperGroup

from kg import InputError, UsageError
from kg.cli.commands import (
    annotate,
    build,
    conformity,
    consolidate,
    demo,
    evaluate,
    export,
    fetch,
    find,
    publish,
    query,
    read,
    review,
    search,
    serve,
    train,
    transpose,
    validate,
)
from kg.cli.console import print_message, set_verbose

logger = logging.getLogger(__name__)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return [*_get_global_options(ctx), *super().get_params(ctx)]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, build.expand_pair_options(args) if self.name in ("build", "remove") else args)


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return [*_get_global_options(ctx), *super().get_params(ctx)]


def _get_global_options(context: Any) -> list[Any]:
    """Return the options of the root command that are also accepted after the name of a command."""
    return [option for option in context.find_root().command.params if option.name == "verbose"]


app = Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)
_train = Typer(cls=_Group, no_args_is_help=True, help="Train a model. A tagger requires the `train` extra.")
_evaluate = Typer(cls=_Group, no_args_is_help=True, help="Score a stage against labelled data.")
app.add_typer(_train, name="train")
app.add_typer(_evaluate, name="evaluate")
for _group, _name, _function in (
    (app, "demo", demo.run_demo),
    (app, "build", build.build_graph),
    (app, "remove", build.remove_acts),
    (app, "query", query.run_query),
    (app, "find", find.find_provisions),
    (app, "export", export.export_graph),
    (app, "publish", publish.publish_graph),
    (app, "validate", validate.validate_graph),
    (app, "serve", serve.serve),
    (app, "review", review.review_match),
    (app, "reviews", review.list_reviews),
    (app, "import-reviews", review.import_workbook),
    (app, "assess", conformity.assess_provision),
    (app, "assessments", conformity.list_assessments),
    (app, "conformity", conformity.write_conformity_table),
    (app, "read", read.read_file),
    (app, "annotate", annotate.annotate_file),
    (app, "transpose", transpose.compare_acts),
    (app, "consolidate", consolidate.consolidate_act),
    (app, "search", search.search_acts),
    (app, "fetch", fetch.fetch_documents),
    (_train, "ner", train.train_ner),
    (_train, "embeddings", train.train_embeddings),
    (_train, "transposition", train.train_transposition),
    (_evaluate, "ner", evaluate.evaluate_ner),
    (_evaluate, "citations", evaluate.evaluate_citations),
    (_evaluate, "linking", evaluate.evaluate_linking),
    (_evaluate, "transposition", evaluate.evaluate_transposition),
):
    _group.command(_name, cls=_Command)(_function)


def _show_version(is_requested: bool) -> None:
    if is_requested:
        print(f"nomokg {version('nomokg')}")
        raise Exit


def _enable_verbose(is_requested: bool) -> None:
    if is_requested:
        set_verbose(True)


@app.callback()
def _declare_options(
    _: Annotated[bool, Option("--version", callback=_show_version, help="Show the version and exit.")] = False,
    verbose: Annotated[
        bool, Option("--verbose", callback=_enable_verbose, expose_value=False, help="Show debug logs and tracebacks.")
    ] = False,
) -> None:
    """Build a legal knowledge graph from legislation, and query it."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. The exit status is 0 on success, 1 on total or partial failure, and 2 on invalid usage."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="nomokg")
    except (InputError, OSError) as error:
        logger.debug("The command failed", exc_info=True)
        message = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print_message(f"error: {message}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    finally:
        set_verbose(False)
