"""The schema of the `structure` table in a grammar file. docs/development/extending.md documents the keys."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

HeadingForm = Annotated[str, Meta(pattern=r"\{number\}")]
Months = Annotated[list[str], Meta(min_length=12, max_length=12)]


class StructureSchema(Struct, forbid_unknown_fields=True):
    """Validates the table. A flag is set by its presence, so it can only be true."""

    article: str
    suffix: str
    formula: str
    closing: str
    annex: str
    divisions: dict[Literal["book", "part", "division", "chapter", "section"], str]
    headings: list[HeadingForm] | None = None
    sole_article: str = ""
    code_prefix: str = ""
    number_ending: str = ""
    ordinal_ending: str = ""
    number_separator: str = ""
    restarting_chapter: str = ""
    detached_accent: str = ""
    division_numbers: str = ""
    proposal: str = ""
    corrigendum: str = ""
    eu_author: str = ""
    contents: str = ""
    enacting: str = ""
    after_title: str = ""
    final_provisions: str = ""
    sentence_openers: str = ""
    heading_nouns: str = ""
    abbreviations: str = ""
    short_words: str = ""
    ratification: str = ""
    lettered: Literal[True] | None = None
    significant_zero: Literal[True] | None = None
    ordinals_are_digits: Literal[True] | None = None
    division_number_first: Literal[True] | None = None
    heading_above: Literal[True] | None = None
