"""The grammar of a clause. It converts tokens to phrases, whose order is free, so that it fits every language.

clause    := (verb | block | effect | separator | phrase | aside)*
phrase    := preposition? (words | reference)
words     := modifier* words-noun? quote (separator quote)*
reference := unit ("of"? unit | "," unit)* ("of"? act)? | act
unit      := modifier* ordinal* unit-keyword numbers? modifier*
"""

from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from legislation.amendments.model import Effect, Path, Step
from legislation.amendments.paths import sort_path
from legislation.amendments.tokenizer import ActName, Token, Tokenizer

BLOCK_KINDS = ("block", "unclosed_block", "unquoted_block")
_PREPOSITIONS = ("in", "of", "by", "for", "after", "before", "between", "except")
_MODIFIERS = ("determiner", "new", "filler", "parenthesis")
_ACT_KINDS = ("act", "same_act", "this_act")
_VERB_KINDS = ("verb", "other_verb")
_ASIDE_ENDS = (*_VERB_KINDS, *BLOCK_KINDS, "except", "effect", "commencement", "as_follows", "negation", "")
_IGNORED_KINDS = ("filler", "parenthesis", "as_follows", "commencement", "new")
_MAX_PATH_COUNT = 1000
_END = Token("", 0, 0)


class Reference(NamedTuple):
    """A cited unit. `act_kind` is the kind of the token that names `act`, or "" if no act is named."""

    path: Path = ()
    act: ActName | None = None
    act_kind: str = ""


@dataclass(slots=True)
class Phrase:
    """A constituent of a clause.

    Attributes:
        role: The preposition, "object" for a noun phrase without one, "unknown", or the kind of a single token.
        token: The first token.
        references: The cited units.
        quotes: The quoted words.
        names_words: Whether the phrase denotes words, and not a provision.
        is_new: Whether the phrase has a word such as "new" or "following".
        is_inverted: Whether the outer unit comes last, as in "paragraph 2 of Article 5".
        effect: For the role "effect", the date or the condition.
    """

    role: str
    token: Token
    references: list[Reference] = field(default_factory=list)
    quotes: list[str] = field(default_factory=list)
    names_words: bool = False
    is_new: bool = False
    is_inverted: bool = False
    effect: Effect | None = None


class PhraseParser:
    """A recursive-descent parser for the `tokens` of one clause."""

    def __init__(self, tokens: list[Token], tokenizer: Tokenizer) -> None:
        self._tokens, self._tokenizer, self._index = tokens, tokenizer, 0
        self._phrases: list[Phrase] = []

    def parse_phrases(self) -> list[Phrase]:
        phrases = self._phrases
        while (token := self._peek()).kind:
            start = self._index
            if token.kind in ("effect", "condition"):
                phrases.append(self._parse_effect())
            elif token.kind in ("aside", "reservation") or (token.kind == "subject" and phrases):
                self._skip_aside()
            elif token.kind in ("relative", "negation") and self._peek(1).kind in _VERB_KINDS:
                phrases.append(Phrase("other_verb", token))
                self._index += 2
            elif phrase := self._parse_phrase():
                phrases.append(phrase)
            else:
                self._index = start + 1
                is_known = token.kind in (*_VERB_KINDS, *BLOCK_KINDS, "comma", "and", "start", "end", "every", "partly")
                # "by" in "is amended by the insertion of" adds nothing.
                is_link = token.kind in ("by", "of", "determiner") and self._peek_past(("determiner",)).kind in (
                    "verb",
                    "",
                )
                if token.kind not in _IGNORED_KINDS and not is_link:
                    phrases.append(Phrase(token.kind if is_known else "unknown", token))
        return phrases

    def _peek(self, distance: int = 0) -> Token:
        index = self._index + distance
        return self._tokens[index] if index < len(self._tokens) else _END

    def _peek_past(self, kinds: tuple[str, ...], distance: int = 0) -> Token:
        while (token := self._peek(distance)).kind in kinds and distance < 12:
            distance += 1
        return token

    def _accept(self, *kinds: str) -> list[Token]:
        """Consume and return the next tokens, as long as their kind is one of `kinds`."""
        start = self._index
        while self._peek().kind in kinds:
            self._index += 1
        return self._tokens[start : self._index]

    def _parse_effect(self) -> Phrase:
        first = self._peek()
        self._index += 1
        self._accept("determiner", "of", "in")
        if (token := self._peek()).kind == "date" and first.kind == "effect":
            self._index += 1
            if date := self._tokenizer.lexicon.date_parser.parse_date(token.value):
                return Phrase("effect", first, effect=Effect(date))
        while self._peek().kind not in (*_VERB_KINDS, *BLOCK_KINDS, "comma", ""):
            self._index += 1
        condition = self._tokenizer.source.text[first.start : self._tokens[self._index - 1].end]
        return Phrase("effect", first, effect=Effect(condition=condition))

    def _parse_phrase(self) -> Phrase | None:
        phrase = Phrase("object", self._peek())
        if phrase.token.kind in _PREPOSITIONS:
            phrase.role = phrase.token.kind
            self._index += 1
            self._accept("of", "in")
        self._parse_modifiers(phrase)
        if self._peek().kind in ("words", "quote"):
            self._parse_words(phrase)
        elif self._accept("text"):
            self._parse_modifiers(phrase)
            # "The provisions of Article 5" means Article 5.
            start = self._index
            if not (self._accept("of") and self._parse_reference(phrase)):
                self._index = start
        elif not self._parse_reference(phrase):
            precedes_block = self._peek().kind in (*BLOCK_KINDS, "", "verb", "for", "after", "before")
            if not precedes_block or not (phrase.is_new or (phrase.role == "by" and self._peek().kind in BLOCK_KINDS)):
                return None
        return phrase

    def _parse_modifiers(self, phrase: Phrase, kinds: tuple[str, ...] = _MODIFIERS) -> None:
        phrase.is_new |= any(token.kind == "new" for token in self._accept(*kinds))

    def _parse_words(self, phrase: Phrase) -> None:
        phrase.names_words = True
        self._accept("words")
        self._parse_modifiers(phrase, ("new", "filler"))
        # "le parole: «...» sono soppresse" has a colon before the old words.
        while self._peek().kind == "quote" or (self._peek().kind == "block" and self._peek(1).kind):
            phrase.quotes.append(self._peek().value)
            self._index += 1
            if self._peek().kind in ("comma", "and") and self._peek_past(("comma", "and")).kind == "quote":
                self._accept("comma", "and")

    def _parse_reference(self, phrase: Phrase) -> bool:
        """Add the references at the current token to `phrase`, and return whether there are any."""
        # Each segment is a run of units from the outside in; "of" starts a segment that contains the previous one.
        segments: list[list[list[Path]]] = [[]]
        act_token, end = None, self._index
        while True:
            self._parse_modifiers(phrase)
            if self._peek().kind in _ACT_KINDS:
                act_token = self._parse_act()
                end = self._index
                break
            if not (paths := self._parse_unit(phrase)):
                break
            if len(listed := segments[-1][-1] if segments[-1] else []) > 1 and listed[-1][0].kind == "article":
                # In "Articles 3 and 4, paragraph 2", the paragraph is one of Article 4.
                listed[-1:] = [listed[-1] + path for path in paths]
            else:
                segments[-1].append(paths)
            end = self._index
            following = self._peek_past(("comma", "parenthesis", "filler"))
            is_act_next = self._peek_past(("comma", "parenthesis", "filler", "in", "determiner")).kind in _ACT_KINDS
            # In "the insertion, in section 2, of the following", the last phrase is not an outer unit.
            is_new_next = self._peek_past(("comma", "parenthesis", "of", "determiner")).kind == "new"
            if following.kind == "of" and is_new_next and self._peek().kind == "comma":
                break
            if following.kind == "of" or (following.kind == "in" and is_act_next and phrase.role != "object"):
                self._accept("comma", "parenthesis", "filler", "of", "in")
                segments.append([])
            elif segments[1:] and phrase.role == "in" and self._peek().kind == "comma" and self._peek(2).kind == "verb":
                # In "in the second subparagraph of Article 12, point (a) is deleted", the point is the subject.
                break
            elif following.kind in ("unit", "ordinal", "act"):
                self._accept("comma", "parenthesis", "filler")
            else:
                break
        self._index = end
        groups = [group for segment in reversed(segments) for group in segment]
        if not (groups or act_token) or prod(map(len, groups)) > _MAX_PATH_COUNT:
            return False
        paths = [sum(combination, ()) for combination in product(*groups)]
        phrase.is_inverted = len([segment for segment in segments if segment]) > 1 or paths[0] != sort_path(paths[0])
        acts = _list_acts(act_token) if act_token and not paths[0] else [act_token.act if act_token else None]
        act_kind = act_token.kind if act_token else ""
        phrase.references = [Reference(sort_path(path), act, act_kind) for act in acts for path in paths]
        return True

    def _parse_unit(self, phrase: Phrase) -> list[Path]:
        start, ordinals = self._index, self._parse_ordinals()
        self._parse_modifiers(phrase, ("new", "filler"))
        if (token := self._peek()).kind != "unit":
            self._index = start
            return []
        self._index += 1
        if token.value in ("division", "annex") and token.paths:
            # The unit's heading can follow its number.
            self._accept("quote")
        if not ordinals and not token.paths and self._peek(1).kind != "unit":
            ordinals = self._parse_ordinals()
        self._parse_modifiers(phrase, ("new", "filler"))
        if token.value == "article" and len(ordinals) == 1 and ordinals[0] > 0:
            return [(Step("article", str(ordinals[0]), label=str(ordinals[0])),)]
        return list(token.paths) or [(Step(token.value, ordinal=ordinal),) for ordinal in ordinals or [0]]

    def _parse_ordinals(self) -> list[int]:
        ordinals: list[int] = []
        while self._peek().kind == "ordinal":
            ordinals.append(int(self._peek().value))
            self._index += 1
            if self._peek_past(("comma", "and", "determiner")).kind == "ordinal":
                self._accept("comma", "and", "determiner")
        return ordinals

    def _parse_act(self) -> Token:
        """Consume an act and its title. In "the Civil Code (Law 1/2000)", the parenthesis identifies the act."""
        token, start = self._peek(), self._index + 1
        self._index = start
        is_cited = any(other.act and other.act.is_cited for other in (token, *self._accept("parenthesis", "filler")))
        if token.kind == "act" and not is_cited and self._peek().kind in ("comma", "verb"):
            return token._replace(kind="same_act")
        is_named = bool(token.act and token.act.is_cited) or token.kind != "act"
        self._accept("quote", "parenthesis")
        if not is_named or self._peek().kind == "of":
            self._skip_aside()
        for other in self._tokens[start : self._index]:
            if other.kind in ("subject", "aside"):
                break
            if other.act and other.act.key and (other.kind == "parenthesis" or not is_named):
                is_code = not is_named or not any(map(str.isdigit, token.act.span.text if token.act else ""))
                return token._replace(act=other.act) if is_code and token.kind == "act" else token
        return token

    def _skip_aside(self) -> None:
        """Consume a title, a subject or a remark such as "as amended by", whose citations are not targets."""
        is_reservation, has_citation, is_relative_clause = self._peek().kind == "reservation", False, False
        while (token := self._peek()).kind not in _ASIDE_ENDS or (is_relative_clause and token.kind == "other_verb"):
            is_relative_clause |= token.kind == "relative"
            if token.kind in ("comma", "and") and self._is_phrase_next(has_citation):
                return
            if [self._peek(distance).kind for distance in range(4)] == ["determiner", "words", "quote", "verb"]:
                return
            if token.kind == "relative" and self._peek(1).kind in _VERB_KINDS:
                self._index += 1
            if token.kind == "partly" and not is_reservation:
                # "As regards" can belong to a title, or limit a repeal.
                self._phrases.append(Phrase("partly_in_aside", token))
            has_citation |= token.kind in ("act", "unit", "aside")
            self._index += 1

    def _is_phrase_next(self, has_citation: bool) -> bool:
        """Return whether the separator at the current token ends an aside."""
        separators = ("comma", "and")
        first = self._peek_past(separators)
        head = self._peek_past((*separators, *_MODIFIERS, "in", "after", "before", "between", "ordinal"))
        if head.kind == "verb" or (first.kind in ("start", "end", "partly") and self._peek().kind == "comma"):
            return True
        is_cited_act = head.kind == "act" and bool(head.act and head.act.is_cited) and first.kind == "determiner"
        if head.kind not in ("unit", "words", "text") and not is_cited_act:
            return False
        if not has_citation:
            return True
        # After a citation, "and Article 2 of Law 3/2000" continues the aside.
        for distance in range(1, 40):
            if (kind := self._peek(distance).kind) in ("act", "verb", ""):
                return kind == "verb"
        return False


def _list_acts(token: Token) -> list[ActName | None]:
    """Return each act of a citation such as "Directives 89/1/EEC and 90/2/EEC"."""
    return [token.act, *(token.act._replace(key=key) for key in token.value.split() if token.act)]
