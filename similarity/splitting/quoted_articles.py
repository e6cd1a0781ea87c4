"""Find the whole articles that an amending article quotes, where the parser did not understand the instruction."""

import re
from collections.abc import Iterator, Sequence

from legislation.amendments.lexicon import Lexicon, get_lexicon
from legislation.amendments.model import Operation, Target, TextSpan
from legislation.amendments.source_text import SourceText
from legislation.amendments.wording import WordingParser

# A section whose marginal note is on the same line as its number: "Duty to report 10A. (1) A person …".
_INLINE_HEADING = re.compile(r"(?m)^([A-Z][^.;:\n]{3,200})(?<!ection) (?=\d{1,3}[A-Z]{1,2}\. (?:\(1\)|[A-Z]))")


def find_quoted_articles(source: SourceText, parser: WordingParser, parsed: Sequence[Operation]) -> Iterator[Operation]:
    """Yield an operation for each article in a quotation that follows an instruction, except those in `parsed`.

    The type is "insert" if the instruction only inserts, and names no smaller unit. Otherwise it is "amend".
    """
    lexicon, previous_end = get_lexicon(parser.language), 0
    for start, end in sorted(source.quotation_ends.items()):
        if start < previous_end or not source.text[max(0, start - 3) : start].rstrip().endswith(":"):
            continue
        instruction_start = max(previous_end, source.text.rfind("\n", 0, max(0, start - 3)) + 1)
        context_start, previous_end, wording = previous_end, end, source.text[start + 1 : end]
        has_verb = lexicon.verb.search(source.folded, instruction_start, start)
        if not has_verb or any(operation.wording in wording for operation in parsed):
            continue
        evidence = source.get_span(instruction_start, start)
        citation = _find_single_citation(source, context_start, start)
        is_insertion = _is_article_insertion(source.folded[context_start:start], lexicon)
        for step, text in parser.split_items(_INLINE_HEADING.sub("\\1\n", wording), "article"):
            if step:
                target, provisions = Target((step,), citation=citation), parser.build_provisions((step,), text)
                yield Operation("insert" if is_insertion else "amend", target, evidence, "", text, provisions)


def _is_article_insertion(folded_instruction: str, lexicon: Lexicon) -> bool:
    words = re.finditer(r"(?<!\w)\w", folded_instruction)
    matches = filter(None, (lexicon.token.match(folded_instruction, word.start()) for word in words))
    tokens = {lexicon.token_types.get(match.lastgroup or "", ("", "")) for match in matches}
    verbs, units = ({value for kind, value in tokens if kind == name} for name in ("verb", "unit"))
    return verbs - {"amend"} == {"insert"} and units <= {"article", "section", "division"}


def _find_single_citation(source: SourceText, start: int, end: int) -> TextSpan | None:
    """Return the citation of the act that `source.text[start:end]` names, or None unless it names exactly one."""
    citations = ((offset, source.get_citation(offset)) for offset in range(start, end))
    spans = [source.get_span(offset, offset + cited.end - cited.start) for offset, cited in citations if cited]
    return spans[0] if len({span.text for span in spans}) == 1 else None
