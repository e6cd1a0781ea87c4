"""Parses references to articles, paragraphs and points, including lists and ranges."""

import re
from collections.abc import Iterator
from functools import cache

from legislation.article_numbers import LATIN_SUFFIX, ArticleNumber, get_article_number_parser
from legislation.citations.article_ranges import list_articles_between
from legislation.citations.keywords import NOTE_MARK, get_keywords
from legislation.citations.model import ProvisionPhrase, ProvisionReference
from legislation.citations.number_first_provisions import NumberFirstProvisionParser
from legislation.language import Language

_MAX_RANGE_LENGTH = 1000
# A dash also precedes a year or an amount.
_MAX_DASH_RANGE_LENGTH = 200
_PREFIX_WINDOW_LENGTH = 160
_MAX_PARAGRAPH_STEP = 5


class ProvisionParser:
    """The parser of one language. Use `get_provision_parser`, which caches it.

    Its methods take text from `grammar.fold_to_single_line`.
    """

    def __init__(self, language: Language) -> None:
        self._language, keywords = language, get_keywords(language)
        self._number_parser = get_article_number_parser(language)
        number_order = language.citations.get("number_order", "after")
        self._number_first_parser = NumberFirstProvisionParser(language) if number_order != "after" else None
        self._has_number_after = number_order != "before"
        # In "artikel 5 i direktiv", the letter is a word. In "5^1", the index makes it another article.
        number = (
            rf"{self._number_parser.pattern}{keywords['compound_number']}?(?<! {keywords['one_letter_word']})"
            rf"(?! ?/ ?\d|[.,]\d{{3}}| {keywords['measure']}|\^\d(?!\d?\))|{keywords['inserted_mark']})"
        )
        ordinal_mark = rf"(?:{keywords['ordinal_mark']}(?!\w))"
        separator = rf"(?: ?,? (?:{keywords['and']}|{keywords['to']}) | ?[,-] ?)"
        latin_suffix = rf"(?:[ -]?{language.fold_pattern(LATIN_SUFFIX)})?"
        letter = rf"(?!{keywords['and']} )[^\W\d](?:\d\d?|(?=[ ,])|[^\W\d](?= {keywords['of']} ))"
        self._item = (
            rf"\(?(?:\d{{1,3}}{latin_suffix}[^\W\d]{{0,3}}"
            rf"|[^\W\d]{{1,3}}{latin_suffix}(?=[.)]|(?<=[Α-Ω])')|{letter})"
            rf"[')°]{{0,2}}(?:{ordinal_mark}|\.(?! ?[^\W\d]{{2}}|$))?(?![\w/])"
        )
        subdivision = f"(?:{keywords['paragraph']}|{keywords['point']}|{keywords['subdivision']})"
        ordinal = rf"(?:{keywords['ordinal']}(?:{separator}{keywords['ordinal']}){{0,4}} )"
        brackets = rf"(?: ?\(\w{{1,4}}\)| [IVX]{{1,4}}\)){{0,4}}{NOTE_MARK}"
        range_start = rf"(?:{keywords['from']} (?=\d))?"
        inclusive = rf"(?:,? {keywords['inclusive']}(?!\w)| \({keywords['inclusive']}\))?"
        # In "παρ. 1 και 2", the numbers are paragraphs, unless a paragraph keyword follows one of them.
        list_item = self._item + brackets
        # In "comma 2, D.Lgs. 81/2008", the abbreviation of the act type is not a point.
        abbreviation = r"[^\W\d]{1,3}\.(?: ?\(\w{2,3}\)| ?[^\W\d]{1,3}\.){0,3} ?\d"
        next_item = (
            rf"{separator}(?!{abbreviation}|{keywords['one_letter_word']} \w\w)"
            rf"{range_start}{list_item}(?![ ,]{{0,2}}{keywords['paragraph']})"
        )
        item_list = rf" ?{range_start}{list_item}(?:{next_item}{inclusive}){{0,60}}"
        subdivision_phrase = rf"{ordinal}?{subdivision}(?![^\W\d])(?:{item_list}| {keywords['ordinal']})?"
        definite_article = rf"(?:{keywords['definite']} (?={keywords['ordinal']}))?"
        determiners = rf",? (?:{keywords['determiner']}(?: |(?<='))){{1,2}}"
        # "παρ. 2 εδάφιο α΄ του άρθρου 5" and "παρ. 2 άρθρου 5" omit a determiner.
        connector = rf"(?:{determiners}|{separator}(?:{keywords['determiner']} )?| )"
        prefix = rf"(?:{subdivision_phrase}{connector}){{0,4}}{subdivision_phrase}(?:{determiners}| )"
        # In "Article 3 and point (e) of Article 8", the point does not belong to Article 3.
        not_next_article = rf"(?!{prefix}{keywords['article']} ?\d)"
        suffix = (
            rf"(?:[ ,(]{{0,3}}(?:{keywords['and']} {not_next_article})?{definite_article}{subdivision_phrase}\)?"
            rf"|(?: ?| {keywords['and']} | {keywords['to']} |, )\(\w{{1,4}}\)|\.\d\d?(?![\d./])"
            rf"|{keywords['bare_point']})"
        )
        article = rf"(?:{keywords['article']}|(?P<section>{keywords['section']}|{keywords['national_article']}))"
        self._article_keyword = re.compile(rf"(?<![\w.]){article} ?{range_start}(?=\w)")
        self._article = re.compile(
            rf"(?P<number>{number}){ordinal_mark}?{NOTE_MARK}(?P<suffix>(?:{suffix}){{0,8}}){NOTE_MARK}"
        )
        self._inclusive = re.compile(inclusive)
        self._subdivision_prefix = re.compile(rf"(?<!\w){prefix}\Z")
        # An aside can precede or follow the conjunction: "4, on fees, and 9", "4 and, where appropriate, 9".
        conjunction = rf" ?,? {keywords['and']}(?: |(?<=')|, [^\d,;:()]{{3,50}}, )"
        articles = rf"(?:(?:{keywords['determiner']}|{keywords['definite']}) ?){{0,2}}"
        next_number = rf"(?:{articles}(?P<prefix>{prefix})?{article} ?)?{range_start}"
        # In folded French, "et à l'annexe" does not continue the list with an Article A.
        next_number += rf"(?!{keywords['to']} (?!{keywords['of']}))(?={number})"
        self._list_separator = re.compile(
            rf"(?:(?:{keywords['companion_item']}{{1,3}}(?=(?:{conjunction}|, ){articles}{keywords['article']}))?"
            rf"(?:{conjunction}| ?[,;] ?)|(?P<range>,? {keywords['to']}(?: |(?<='))| ?- ?)"
            rf"|{keywords['subject_clause']}(?:{conjunction}| )(?!\d+ [^\W\d]{{6}})){next_number}"
        )
        self._subdivision_token = re.compile(
            rf"\(?(?:(?P<paragraph>{keywords['paragraph']})|(?P<point>{keywords['point']})"
            rf"|(?P<other>{keywords['subdivision']}))|(?P<to> {keywords['to']} |(?<=\d)-(?=\d))"
            rf"|(?<![^\W\d])(?P<item>{self._item})"
        )
        # Fast pre-checks: most texts match neither pattern.
        self._any_article = re.compile(keywords["article"])
        self._any_paragraph = re.compile(rf"{keywords['paragraph']} ?\(?\d")
        self._plural_keyword = re.compile(keywords["articles"])
        self._number_pair = re.compile(rf"(\d+)\w{{0,9}}(?P<separator>{separator})(\d+)")
        self._ordinal_article = re.compile(rf"(?<!\w)({self._number_parser.ordinal_pattern}) {keywords['article']}")
        self._paragraph_phrase = re.compile(rf"(?<!\w)(?={keywords['paragraph']} ?\(?\d){subdivision_phrase}")

    def find_article_phrases(self, text: str) -> Iterator[ProvisionPhrase]:
        """Yield each phrase such as "point (a) of Articles 2 to 4", with its ranges expanded."""
        if self._number_first_parser:
            yield from self._number_first_parser.find_article_phrases(text)
        if self._has_number_after:
            yield from self._find_keyword_first_phrases(text)

    def _find_keyword_first_phrases(self, text: str) -> Iterator[ProvisionPhrase]:
        end = 0
        while keyword := self._article_keyword.search(text, end):
            window_start = max(end, keyword.start() - _PREFIX_WINDOW_LENGTH)
            prefix = self._subdivision_prefix.search(text, window_start, keyword.start())
            references: list[ProvisionReference] = []
            offset = end = keyword.end()
            prefix_text, range_word = prefix[0] if prefix else "", ""
            while len(references) < _MAX_RANGE_LENGTH and (item := self._article.match(text, offset)):
                article = self._number_parser.parse_number(item["number"])
                if range_word and (previous_article := references[-1].article):
                    references += self._expand_range(previous_article, article, range_word)
                end = self._find_item_end(item, article) if self._plural_keyword.match(keyword[0]) else item.end()
                subdivision_text = f"{prefix_text} {text[item.start('suffix') : end]}".strip(" *")
                parts = self._parse_subdivisions(subdivision_text)
                references.append(ProvisionReference(article, parts, is_whole_article=not subdivision_text))
                if range_word and (inclusive := self._inclusive.match(text, end)):
                    end = inclusive.end()
                if not (separator := self._list_separator.match(text, end)):
                    break
                offset, range_word = separator.end(), separator["range"]
                prefix_text = separator["prefix"] or ""
            if references:
                start = prefix.start() if prefix else keyword.start()
                yield ProvisionPhrase(start, end, tuple(references), bool(keyword["section"]))

    def _expand_range(self, first: ArticleNumber, last: ArticleNumber, range_word: str) -> list[ProvisionReference]:
        max_length = _MAX_DASH_RANGE_LENGTH if "-" in range_word else _MAX_RANGE_LENGTH
        if first.is_spelled_out or last.is_spelled_out or last.value - first.value >= max_length:
            return []
        return [ProvisionReference(article) for article in list_articles_between(first, last, self._language)]

    def find_ordinal_article_phrases(self, text: str) -> Iterator[ProvisionPhrase]:
        """Yield each phrase in which an ordinal precedes the keyword, as in "του δεύτερου άρθρου"."""
        for match in self._ordinal_article.finditer(text) if self._any_article.search(text) else ():
            prefix = self._subdivision_prefix.search(text, max(0, match.start() - _PREFIX_WINDOW_LENGTH), match.start())
            parts = self._parse_subdivisions(prefix[0] if prefix else "")
            reference = ProvisionReference(self._number_parser.parse_number(match[1]), parts, not prefix)
            yield ProvisionPhrase((prefix or match).start(), match.end(), (reference,))

    def _find_item_end(self, item: re.Match[str], article: ArticleNumber) -> int:
        """Return the end of `item`, excluding a number too high for a paragraph: "άρθρα 68 παρ. 2 και 69"."""
        offset = item.start("suffix")
        while pair := self._number_pair.search(item.string, offset, item.end()):
            if int(pair[3]) > max(article.value, int(pair[1]) + _MAX_PARAGRAPH_STEP):
                return pair.start("separator")
            offset = pair.start(3)
        return item.end()

    def find_paragraph_phrases(self, text: str) -> Iterator[ProvisionPhrase]:
        """Yield each phrase such as "paragraph 2", whether or not it is part of an article phrase."""
        first_match = self._any_paragraph.search(text) if self._has_number_after else None
        for match in self._paragraph_phrase.finditer(text, first_match.start()) if first_match else ():
            reference = ProvisionReference(None, self._parse_subdivisions(match[0]), is_whole_article=False)
            yield ProvisionPhrase(*match.span(), (reference,))

    def _parse_subdivisions(self, subdivision_text: str) -> tuple[tuple[str, str], ...]:
        """Return the cited (paragraph, point) pairs. Points are omitted if several paragraphs are cited."""
        paragraphs: list[str] = []
        points: list[str] = []
        keyword_kind, in_range, previous_end = "", False, -1
        for token in self._subdivision_token.finditer(subdivision_text):
            if token.lastgroup != "item":
                in_range = token.lastgroup == "to"
                keyword_kind = keyword_kind if in_range else token.lastgroup or ""
                continue
            name = re.sub(r"[^\w-]|(?<=^1)ER$", "", token[0])
            # In "(2)(a)(i)", each bracket is nested one level deeper.
            is_nested, previous_end = token.start() == previous_end, token.end()
            if name[0].isdigit() and keyword_kind in ("", "paragraph") and not is_nested:
                if in_range and paragraphs and (paragraphs[-1] + name).isdigit():
                    paragraphs += map(str, range(int(paragraphs[-1]) + 1, int(name)))
                paragraphs.append(name)
            elif keyword_kind != "other" and not (is_nested and points) and (keyword_kind or token[0][0] == "("):
                points.append(name)
            in_range = False
        if points and len(paragraphs) <= 1:
            return tuple(("".join(paragraphs), point) for point in points)
        return tuple((paragraph, "") for paragraph in paragraphs)


get_provision_parser = cache(ProvisionParser)
