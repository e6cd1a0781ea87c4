"""Options and arguments that several commands share.

These are assignments, because Typer does not resolve the aliases that `type` statements create.
"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from legislation.errors import UsageError
from linking.string_matching.measures import MATCHERS

FORMAT = Option("--format", case_sensitive=False, help="Output format.")

GraphOption = Annotated[Path, Option("--graph", metavar="DIR", help="Graph directory.")]
TargetsOption = Annotated[
    list[Path] | None, Option("--targets", metavar="FILE", help="RDF or CSV file of link targets; repeatable.")
]
ModelsOption = Annotated[
    list[Path] | None, Option("--model", metavar="FILE", help="Tagger from `train ner`; one per language.")
]
MatcherOption = Annotated[str | None, Option(metavar="NAME", help=f"Name similarity measure: {', '.join(MATCHERS)}.")]
LanguageOption = Annotated[str | None, Option(metavar="CODE", help="el, en, fr or it. Default: detected.")]
TextLanguageOption = Annotated[str | None, Option(metavar="CODE", help="Language of the text. Default: detected.")]
JurisdictionOption = Annotated[str | None, Option(metavar="CODE", help="EU, GR, IE, IT, LU or UK. Default: detected.")]
KeyOption = Annotated[str | None, Option("--key", metavar="KEY", help="Key of the act, such as gr/law/2014/4261.")]
TypesOption = Annotated[
    list[str] | None, Option("--type", metavar="LABEL=TYPE", help="Rename a label, or drop it with =O; repeatable.")
]
LabelledFilesArgument = Annotated[list[Path], Argument(help="CoNLL files, brat .ann files, or directories of either.")]
GoldArgument = Annotated[
    list[Path], Argument(help="Directories with directive.*, act.* and gold.tsv, or their parent.")
]


def parse_type_mapping(values: list[str] | None) -> dict[str, str]:
    """Convert the values of `--type LABEL=TYPE` to a mapping from label to entity type."""
    parts = [value.partition("=") for value in values or []]
    if not all(label.strip() and entity_type.strip() for label, _, entity_type in parts):
        raise UsageError(f"--type takes a label and a type, as in --type LOC=gpe; got {', '.join(values or [])}")
    return {label.strip(): entity_type.strip() for label, _, entity_type in parts}
