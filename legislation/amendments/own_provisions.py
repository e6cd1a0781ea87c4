"""Parses a phrase that names provisions of the act that contains it, such as "Article 1, points (2) and (4)"."""

from legislation.amendments.lexicon import get_lexicon
from legislation.amendments.paths import normalize_name
from legislation.amendments.phrases import PhraseParser
from legislation.amendments.predicates import split_predicates
from legislation.amendments.source_text import SourceText
from legislation.amendments.tokenizer import Tokenizer
from legislation.citations.grammar import find_act_citations
from legislation.jurisdiction import get_jurisdiction
from legislation.language import get_official_language
from legislation.model import Act, Address, Provision

# The numbers of a provision and of those that contain it. An instruction's "point (4)" can be read as a paragraph.
type NumberPath = tuple[str, ...]


def to_number_path(address: Address) -> NumberPath:
    return tuple(normalize_name(name) for kind, name in address if kind != "subparagraph")


def parse_own_provisions(text: str, act: Act) -> list[NumberPath]:
    """Return the numbered provisions of `act` that `text` lists, or [] if `text` says anything else."""
    language = get_official_language(act.language)
    provision = Provision((("body", "1"),), text=text.replace("\n", " "))
    source = SourceText([provision], language, lambda passage: find_act_citations(passage.text, language))
    tokenizer = Tokenizer(source, get_lexicon(language), has_sections=get_jurisdiction(act.jurisdiction).heading_above)
    tokens = [token for token in tokenizer.iterate_tokens(0) if token.kind != "stop"]
    predicate = split_predicates(PhraseParser(tokens, tokenizer).parse_phrases())[0]
    references = predicate.get_references("object")
    is_list = all(role == "object" or not phrases for role, phrases in predicate.phrases.items())
    for path, _, act_kind in references:
        is_numbered = all(step.name and not step.last_name for step in path)
        is_list &= act_kind in ("", "this_act") and is_numbered and [step.kind for step in path[:1]] == ["article"]
    return [tuple(normalize_name(step.name) for step in item.path) for item in references] if is_list else []
