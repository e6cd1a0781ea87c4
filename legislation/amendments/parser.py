"""Parses the amending instructions of an act or a text into operations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from legislation.amendments.asides import remove_asides
from legislation.amendments.clauses import Clause, ClauseReader
from legislation.amendments.commencement import Commencement, find_commencement
from legislation.amendments.context import ActContext, ListContext, Scope
from legislation.amendments.drafts import locate_phrases
from legislation.amendments.lexicon import get_lexicon
from legislation.amendments.model import Effect, Operation, Path, Step, Target, TextSpan
from legislation.amendments.operation_builder import draft_operations
from legislation.amendments.paths import contains_path, normalize_name
from legislation.amendments.phrases import BLOCK_KINDS, Phrase, PhraseParser, Reference
from legislation.amendments.predicates import Predicate, split_predicates
from legislation.amendments.source_text import CitationFinder, SourceText
from legislation.amendments.tokenizer import Tokenizer
from legislation.amendments.wording import get_wording_parser, split_item_number
from legislation.citations.grammar import find_act_citations
from legislation.citations.model import Citation
from legislation.jurisdiction import get_jurisdiction
from legislation.language import Language, get_official_language
from legislation.model import Act, Address, Passage, Provision

# A line that ends like a list item, and then one that starts with a word in lower case.
_UNLABELLED_LIST = re.compile(r";\n[a-zà-ÿ][^\n=]*(?:\n|\Z)")


def parse_act(
    act: Act, citations: Mapping[Address, Sequence[Citation]] | CitationFinder | None = None
) -> list[Operation]:
    """Return the operations that the articles of `act` state, in reading order.

    `citations` gives the citations of each passage, for a caller that also knows short names such as "the Principal
    Act". It is a mapping by address, or a function that is called only for the passages that the parser reads.
    """
    language = get_official_language(act.language)

    def find_citations(passage: Passage) -> Sequence[Citation]:
        if citations is None:
            return find_act_citations(passage.text, language, act.jurisdiction)
        return citations.get(passage.address, ()) if isinstance(citations, Mapping) else citations(passage)

    operations = _InstructionParser(language, act.jurisdiction, find_citations).parse_provisions(act.provisions)
    if not operations:
        return []
    commencement = find_commencement(act)
    return [replace(item, source_key=act.key, effect=_get_effect(item, commencement, act)) for item in operations]


def _get_effect(operation: Operation, commencement: Commencement, act: Act) -> Effect:
    """Return the effect that the instruction states, or else that of its provision."""
    effect = operation.effect
    if effect == Effect():
        effect = commencement.get_effect(operation.evidence.address)
        effect = replace(effect, is_commencement=bool(effect.condition))
    return effect if effect.date else replace(effect, earliest_date=act.date)


def parse_text(
    text: str, language: Language, jurisdiction: str | None = None, citations: CitationFinder | None = None
) -> list[Operation]:
    """Return the operations in a `text` that belongs to no known act. Its address is `(("body", "1"),)`."""
    find_citations = citations or (lambda passage: find_act_citations(passage.text, language, jurisdiction))
    parser = _InstructionParser(language, jurisdiction, find_citations)
    return parser.parse_provisions([Provision((("body", "1"),), text=text)])


class _InstructionParser:
    def __init__(self, language: Language, jurisdiction: str | None, find_citations: CitationFinder) -> None:
        self._language, self._lexicon, self._find_citations = language, get_lexicon(language), find_citations
        self._wording_parser = get_wording_parser(language, get_jurisdiction(jurisdiction))
        self._has_sections = jurisdiction is None or get_jurisdiction(jurisdiction).heading_above
        self._acts = ActContext(self._lexicon, find_citations)

    def parse_provisions(self, provisions: Sequence[Provision]) -> list[Operation]:
        operations: list[Operation] = []
        for _, group in groupby(provisions, key=lambda provision: provision.address[0]):
            members = list(group)
            self._acts.enter_provision(members[0])
            if members[0].kind in ("article", "body"):
                source = SourceText(members, self._language, self._find_citations)
                if self._lexicon.verb.search(source.folded):
                    operations += self._parse_article(source)
        return operations

    def _parse_article(self, source: SourceText) -> list[Operation]:
        tokenizer = Tokenizer(source, self._lexicon, has_sections=self._has_sections)
        lists, operations = ListContext(), list[Operation]()
        for clause in ClauseReader(tokenizer).iterate_clauses():
            scope = lists.enter_item(clause.numbers, source.get_depth(clause.tokens[0].start))
            phrases = PhraseParser(remove_asides(clause.tokens, tokenizer), tokenizer).parse_phrases()
            if _is_instruction(phrases, scope, clause):
                instruction = [token for token in clause.tokens if token.kind not in BLOCK_KINDS] or clause.tokens
                evidence = source.get_span(instruction[0].start, instruction[-1].end)
                scope = self._parse_clause(split_predicates(phrases), clause, scope, evidence, operations)
            else:
                scope = Scope()
                self._acts.record_acts([token.act for token in clause.tokens if token.act and token.act.is_cited])
            if clause.is_introduction:
                lists.open_list(scope)
        return operations

    def _parse_clause(
        self, predicates: list[Predicate], clause: Clause, scope: Scope, evidence: TextSpan, operations: list[Operation]
    ) -> Scope:
        """Append the operations of `predicates` to `operations`, and return the scope for a list that follows."""
        clause_operations: list[Operation] = []
        for predicate in predicates:
            predicate.verb = predicate.verb or scope.verb
            is_last = predicate is predicates[-1]
            is_context = predicate.verb in ("", "amend") or (is_last and not predicate.names_object())
            introduces_list = is_context and (clause.is_introduction or not is_last)
            if not introduces_list:
                predicate.promote_subject()
            predicate.demote_subject()
            effect = predicate.get_effect() or scope.effect
            locations = locate_phrases(list(scope.locations), predicate.phrases["in"])
            if predicate.verb in ("restate", "renumber"):
                _name_units(predicate.phrases["object"], locations[0].path)
            if introduces_list and (predicate.verb == "amend" or not predicate.block):
                inner = map(self._acts.resolve_reference, locate_phrases(locations, predicate.phrases["object"]))
                scope = Scope(tuple(inner), predicate.verb.replace("amend", ""), effect, is_amending=True)
                if not predicate.block:
                    continue
            else:
                scope = Scope(tuple(locations), "", effect, scope.is_amending)
            for operation in self._create_operations(predicate, locations, evidence, effect):
                if predicate.verb == "restate" and not operation.problem:
                    # The full text of a provision supersedes the description of its changes.
                    clause_operations = [item for item in clause_operations if not _is_summary(item, operation)]
                    for earlier in (clause_operations, operations):
                        while earlier and _is_within(earlier[-1].target, operation.target):
                            earlier.pop()
                clause_operations.append(operation)
        operations += _order_renumberings(clause_operations)
        return scope

    def _create_operations(
        self, predicate: Predicate, locations: list[Reference], evidence: TextSpan, effect: Effect
    ) -> Iterator[Operation]:
        drafts = [draft for item in locations for draft in draft_operations(predicate, item, self._wording_parser)]
        for draft in drafts:
            path, act, act_kind = self._acts.resolve_reference(draft.reference)
            if act_kind == "this_act" or not (path or act):
                continue
            target = Target(
                path,
                draft.words,
                every_occurrence=bool(draft.words and predicate.phrases["every"]),
                is_resolved=draft.type != "amend",
                citation=act.span if act else None,
                act_key=act.key if act else "",
                next_words=draft.next_words,
            )
            has_provisions = draft.wording and not draft.problem and not draft.is_inline
            inherited_steps = path[: len(path) - len(draft.reference.path)]
            yield Operation(
                draft.type,
                target,
                evidence,
                wording=draft.wording,
                provisions=self._wording_parser.build_provisions(path, draft.wording) if has_provisions else (),
                position=draft.position,
                anchor=inherited_steps + draft.anchor if draft.anchor else (),
                new_number=draft.new_number,
                exceptions=draft.exceptions,
                effect=effect,
                is_inline=draft.is_inline,
                problem=draft.problem or _describe_wording_problem(predicate, draft.wording),
            )


def _describe_wording_problem(predicate: Predicate, wording: str) -> str:
    lines = wording.split("\n")[1:]
    if predicate.block and _UNLABELLED_LIST.search(wording) and not any(map(_starts_point, lines)):
        return "a list in the new wording has no numbers, which this copy may have lost"
    return ""


def _starts_point(line: str) -> bool:
    number = split_item_number(line)[0]
    return bool(number) and not number.strip("().").isdigit()


def _is_instruction(phrases: list[Phrase], scope: Scope, clause: Clause) -> bool:
    """Return whether `phrases` amend legislation. "The data under Article 5 shall be deleted" does not."""
    roles = [phrase.role for phrase in phrases if phrase.role not in ("effect", "comma", "and")]
    has_verb, is_understood = "verb" in roles, "unknown" not in roles
    if not roles or "other_verb" in roles[: roles.index("verb") if has_verb else None]:
        return False
    if scope.is_amending and not scope.verb and any(item.path or item.act for item in scope.locations):
        return has_verb or bool(clause.numbers) or clause.is_introduction
    head = next((item for item in phrases if item.role not in ("effect", "comma", "and", "verb", "start", "end")), None)
    if head is None:
        return has_verb and clause.is_introduction
    if (
        has_verb
        and roles[0] != "verb"
        and head.token.act
        and head.token.act.span.text[:1].islower()
        and not clause.numbers
    ):
        # A sentence starts with a capital or an article. This is the end of one whose start was lost.
        return False
    names_act = any(item.act and item.act.is_cited for phrase in phrases for item in phrase.references)
    has_wording = roles[-1] == "block" or any(phrase.names_words and phrase.quotes for phrase in phrases)
    if has_verb and has_wording and names_act:
        return True
    if head.role in ("unknown", "partly", "except", "by") or (head.role == "of" and not is_understood):
        return False
    if has_verb or scope.verb:
        return is_understood or any(item.act_kind or any(step.name for step in item.path) for item in head.references)
    if clause.is_introduction:
        return head.role == "in" and is_understood
    # An unknown verb joins an article to a block of wording.
    return "block" in roles and any(item.path and item.path[0].kind == "article" for item in head.references)


def _name_units(phrases: list[Phrase], location: Path) -> None:
    """Give each unit without a number, as in "and the article reads as follows", the one that it has in `location`."""
    steps = {Step(step.kind): step for step in location}
    for phrase in phrases:
        phrase.references = [
            item._replace(path=tuple(steps.get(step, step) for step in item.path)) for item in phrase.references
        ]


def _is_summary(operation: Operation, restatement: Operation) -> bool:
    """Return whether `operation` only describes a change to the article of which `restatement` has the new text."""
    article = replace(restatement.target, path=restatement.target.path[:1])
    return bool(operation.problem and not operation.wording and _is_within(operation.target, article))


def _is_within(inner: Target, outer: Target) -> bool:
    return inner.act_key == outer.act_key and contains_path(outer.path, inner.path)


def _order_renumberings(operations: list[Operation]) -> list[Operation]:
    """Return the operations of one clause, ordered so that a number is vacated before it is used again."""
    renumberings = [operation for operation in operations if operation.type == "renumber"]
    if not renumberings:
        return operations
    old_names = {normalize_name(operation.target.path[-1].name) for operation in renumberings}
    first = renumberings[0].new_number
    if first and normalize_name(first.name) in old_names:
        renumberings.reverse()
    insertions = [operation for operation in operations if operation.type == "insert"]
    others = [operation for operation in operations if operation.type not in ("insert", "renumber")]
    return others + renumberings + insertions
