"""The roles that a format assigns to its elements."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from legislation.formats.element_tree import Element

type Layout = Literal[
    "inline", "spaced", "superscript", "subscript", "formula", "block", "number", "heading", "item", "quote", "row",
    "cell", "note", "deleted", "deleted_start", "deleted_end", "image", "boilerplate", "metadata",
]  # fmt: skip


class Role(NamedTuple):
    """How an element is flattened.

    `start_kind` is the kind of provision that the element starts, if any. `text` is rendered text that is not in the
    tree: the character that an empty element stands for, the number of an item or note, or a whole formula.
    """

    layout: Layout
    start_kind: str = ""
    text: str = ""


type RoleResolver = Callable[[Element], Role]
INLINE, BLOCK = Role("inline"), Role("block")
SUPERSCRIPT, SUBSCRIPT, DELETED = Role("superscript"), Role("subscript"), Role("deleted")
METADATA, BOILERPLATE = Role("metadata"), Role("boilerplate")
# A table with more blocks than this in one cell is a layout table, not a data table.
MAX_DATA_CELL_BLOCK_COUNT = 8
