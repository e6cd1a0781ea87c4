"""The data types that the citation parser returns."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from legislation.article_numbers import ArticleNumber
from ontology.identifiers import ActId

MAX_LISTED_ACT_COUNT = 40

# In order: "ν. 3601/2007"; "Finance Act 1997"; "από 18.7.2015 Π.Ν.Π."; "Code civil"; "the Principal Act";
# a publisher's link; "that Directive"; "this Directive"; and "Article 5" alone.
type CitationForm = Literal["number", "title", "date", "name", "short", "link", "back", "self", "bare"]


class ProvisionReference(NamedTuple):
    """A cited article and its cited subdivisions.

    Attributes:
        article: The number of the article, or None for the article that contains the citation.
        parts: The cited (paragraph, point) pairs. Either element can be "".
        is_whole_article: False if less than the article is cited, also by words such as "second sentence".
    """

    article: ArticleNumber | None
    parts: tuple[tuple[str, str], ...] = ()
    is_whole_article: bool = True


class ProvisionPhrase(NamedTuple):
    """A span of text that cites provisions.

    `is_section` is true if its keyword, such as "section" or "§", denotes an article only in national acts.
    """

    start: int
    end: int
    provision_references: tuple[ProvisionReference, ...]
    is_section: bool = False


@dataclass(frozen=True, slots=True)
class Citation:
    """A span of text that names one or more acts, with the provisions that the surrounding text cites.

    Attributes:
        start: The start offset of the words that name the acts.
        end: The end offset of those words.
        form: The way in which the acts are named.
        acts: The identifiers of the acts, if the text determines them.
        kind: The type of act that the text states.
        name: A folded title, short name or date by which to look up the act.
        provision_references: The cited provisions.
        full_start: The start offset of the citation including `provision_references`.
        full_end: The end offset of the citation including `provision_references`.
    """

    start: int
    end: int
    form: CitationForm
    acts: tuple[ActId, ...] = ()
    kind: str = ""
    name: str = ""
    provision_references: tuple[ProvisionReference, ...] = ()
    full_start: int = -1
    full_end: int = -1
