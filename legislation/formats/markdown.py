"""Conversion of CommonMark, with tables and strikethrough, to the text that it displays."""

import html
import re
from typing import Any

import pyromark

from legislation.formats.css import get_style_role
from legislation.formats.links import LinkMarkers
from legislation.formats.scripts import ScriptPosition, format_inline_script
from legislation.structure import HEADING_MARK
from legislation.text.noise import ASTERISK_BETWEEN_WORDS

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
# Replace characters that are text while the document is parsed, so that they are not taken for markup.
_LITERAL_ASTERISK, _LITERAL_TILDE = "\ufdd4", "\ufdd5"
# CommonMark would read the asterisks of "(A+B)*C*2" and of the footnote mark "(*)" as emphasis.
_TEXT_ASTERISKS = re.compile(
    r"\*(?<![*\\]\*)(?:(?<=\(\*)\*{0,3}(?=\d{0,2}\))|(?<=\d\*)\*?(?=\d)|(?<=[\w)%] \*)(?= [\w(])"
    r"|(?:(?<=[\d)]\*)|(?<=\b[^\W\d]\*))(?=[\d(]|[^\W\d]\d*\b))"
)
_EMPHASIS_OPENER = re.compile(r"(?:(?<![\w)])|(?<=[^\W\d]{2}))\*(?![\s).,;]|\d{1,2}\))")
_EMPHASIS_BETWEEN_WORDS = re.compile(
    rf"{ASTERISK_BETWEEN_WORDS.pattern}|\*(?<=[a-zà-ÿ]\*)(?=[A-Z])|\*(?<=\d\*)(?=(?P<suffix>[^\W\d]+)\*)"
)
# Converters join the bold cells of a table row: "**Unit****Value**".
_ADJACENT_BOLD_SPANS = re.compile(r"\*\*\*\*(?<=[^\s*]....)(?=[A-ZÀ-Ý])")
_MAX_EMPHASIS_LENGTH = 300
# Converters leave blank lines and indentation in the text of a link, where CommonMark allows neither.
_MULTILINE_LINK_TEXT = re.compile(r"\[[^\[\]\n]{0,2000}\n[^\[\]]{0,2000}\](?=\((?:https?:|/))")
# Any other destination is text in parentheses after text in brackets, as in "[…](a)".
_LINK_DESTINATION = re.compile(r"[a-z]{3,8}[:;]|[/#?.]|[\w-]+[./]\w|$")
_SINGLE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
# An unpaired asterisk is text only at the end of a number, as in the waste code "17 06 05*".
_UNPAIRED_EMPHASIS = re.compile(r"\*(?:\*+|(?<!\d\*)|(?=[^\W\d]|\u2009))")
# "[^1]" is a footnote reference. So is "^1" after a year, a long word or punctuation; "m^2" and "10^6" are powers.
_NOTE_REFERENCE = re.compile(
    r"\[\^[\w()/]{1,9}\](?!:)|\^(?:(?<=\b(?:19|20)\d\d\^)|(?<=[^\W\d]{4}\^)|(?<=/[A-Z]{2}\^)|(?<=/[A-Z]{3}\^)"
    r"|(?<=[.,;”’]\^)|(?<=[^\W\d]{2}\)\^)|(?<=\d{4}\)\^))(?:\d{1,3}\b|\(\d{1,3}\))"
)
_HTML_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([A-Za-z][\w:-]*)([^<>]*)>", re.DOTALL)
_STYLE_ATTRIBUTE = re.compile(r"""\bstyle\s*=\s*["']([^"']*)|\s(hidden)(?=[\s=]|$)""", re.IGNORECASE)
_SCOPE_BY_TAG = {"sup": "superscript", "sub": "subscript"} | dict.fromkeys(
    ("s", "del", "strike", "script", "style"), "removed"
)
_BLOCK_TAG = re.compile("blockquote|br|center|div|h[1-6r]|li|[ou]l|p|table|tbody|thead|tr")
_INLINE_TAG = re.compile("[abiu]|abbr|big|code|em|font|img|ins|mark|small|span|strong|t[dh]")
_LIST_MARKER = re.compile(rb"\s*(\d+[.)]|[-+*])")
# Without a blank line, CommonMark continues a list across a heading such as "Article 3".
_HEADING_IN_ITEM = re.compile(rb"\n[^\sa-z]\S* \d+\S*(?:\n| [^a-z])")
_SOURCE_MARKUP = re.compile(
    rf"\]\((?:{_LINK_DESTINATION.pattern})[^\s)]*\)|~~.{{1,2000}}?~~|<!--.{{0,2000}}?-->|<(s|del|strike)>.{{0,2000}}?</\1>|</?[A-Za-z][^<>]*>"
    rf"|\n[ >]*(?:1[.)] |[+*] |> ?(?![\d ]))|\*+|={{3,}}|{_NOTE_REFERENCE.pattern}",
    re.DOTALL,
)
_SOURCE_LETTER_MARKUP = re.compile(r"\*\*(?<=\w\*\*)(?=\w)|</?sup>(?=[^\W\d])")


def extract_markdown_source(text: str) -> str:
    """Return the words, numbers and symbols of `text` for measuring coverage, without using the parser."""
    text = _SOURCE_LETTER_MARKUP.sub("", _protect_literals(text))
    return _restore_literals(html.unescape(_SOURCE_MARKUP.sub(" ", text)))


def _protect_literals(text: str) -> str:
    """Replace the asterisks and tildes that are text, and restore the spaces that converters drop around emphasis."""

    def protect_asterisks(match: re.Match[str]) -> str:
        if _closes_emphasis(match):
            return match[0] + "\u2009" * text[match.end() : match.end() + 1].isalnum()
        return _LITERAL_ASTERISK * len(match[0])

    def restore_space(match: re.Match[str]) -> str:
        if match["suffix"] and not _closes_emphasis(match):
            return match[0]
        # The thin space tells `_UNPAIRED_EMPHASIS` that the asterisk is markup.
        return " *" if match.string[match.start() - 1].isalpha() else "*\u2009"

    text = _ADJACENT_BOLD_SPANS.sub("** **", text.replace("\\*", _LITERAL_ASTERISK))
    protected_text = _EMPHASIS_BETWEEN_WORDS.sub(restore_space, _TEXT_ASTERISKS.sub(protect_asterisks, text))
    return _SINGLE_TILDE.sub(_LITERAL_TILDE, protected_text)


def _closes_emphasis(asterisk: re.Match[str]) -> bool:
    """Return whether the previous asterisk on the line of `asterisk` opens emphasis."""
    text, start = asterisk.string, asterisk.start()
    previous = text.rfind("*", max(0, start - _MAX_EMPHASIS_LENGTH), start)
    is_on_line = previous >= 0 and "\n" not in text[previous:start]
    return is_on_line and text[start - 1] not in "( " and bool(_EMPHASIS_OPENER.match(text, previous))


def _restore_literals(text: str) -> str:
    return text.replace(_LITERAL_ASTERISK, "*").replace(_LITERAL_TILDE, "~")


class MarkdownRenderer:
    """Renders one document. Headings get `HEADING_MARK`, and hidden and struck-out text goes to `removed_texts`."""

    def __init__(self) -> None:
        self.link_markers = LinkMarkers()
        self.removed_texts: list[str] = []
        self._fragments: list[str] = []
        # The open elements that transform their content, as (tag, transformation, index of the first fragment).
        self._scopes: list[tuple[str, str, int]] = []
        self._link_suffixes: list[str] = []
        # For each open list, the number of its last item if its items are all written "1.", or else 0.
        self._list_counters: list[int] = []

    def render_text(self, markdown: str) -> str:
        markdown = _MULTILINE_LINK_TEXT.sub(lambda match: " ".join(match[0].split()), markdown)
        self._render_blocks(_protect_literals(_NOTE_REFERENCE.sub("", markdown)))
        # Converters leave emphasis markers that CommonMark does not pair, such as those that span paragraphs.
        text = _UNPAIRED_EMPHASIS.sub("", "".join(self._fragments))
        return self.link_markers.extract_anchors(_restore_literals(text))

    def _render_blocks(self, markdown: str) -> None:
        source, append = markdown.encode(errors="replace"), self._fragments.append
        # The content of a code block or an HTML block, which arrives in several events.
        block_texts: list[str] | None = None
        events: Any = pyromark.events_with_range(source.decode(), options=_OPTIONS)
        for event, span in events:
            if isinstance(event, str):
                append("\n")
                continue
            ((kind, value),) = event.items()
            if kind in ("Text", "Code", "Html"):
                (append if block_texts is None else block_texts.append)(value)
            elif kind == "InlineHtml":
                self._render_html(value)
            elif kind in ("Start", "End"):
                name, details = (value, None) if isinstance(value, str) else next(iter(value.items()))
                if name in ("Emphasis", "Strong"):
                    continue
                if name in ("CodeBlock", "HtmlBlock") and kind == "Start":
                    block_texts, is_indented = [], details == "Indented"
                elif kind == "Start":
                    self._start_tag(name, details, source, span)
                elif block_texts is None:
                    self._end_tag(name)
                else:
                    self._render_raw_block("".join(block_texts), name == "HtmlBlock", is_indented)
                    block_texts = None

    def _render_raw_block(self, text: str, is_html: bool, is_indented: bool) -> None:
        self._fragments.append("\n")
        if is_html:
            self._render_html(text)
        elif is_indented and len(self._list_counters) < 20:
            # Legislation has indented paragraphs, not source code. The counter bounds the recursion.
            self._list_counters.append(0)
            self._render_blocks("\n".join(map(str.lstrip, text.split("\n"))))
            self._list_counters.pop()
        else:
            self._fragments.append(text.replace("*", _LITERAL_ASTERISK))
        self._fragments.append("\n")

    def _start_tag(self, name: str, details: Any, source: bytes, span: dict[str, int]) -> None:
        append, start = self._fragments.append, span["start"]
        if name == "Heading":
            append("\n" + HEADING_MARK * source.startswith(b"#", start))
        elif name in ("Link", "Image") and not _LINK_DESTINATION.match(details["dest_url"]):
            append("[")
            self._link_suffixes.append(f"]({details['dest_url']})")
        elif name in ("Link", "Image"):
            prefix, suffix = self.link_markers.create_markers(details["dest_url"])
            append(" " * "".join(self._fragments[-1:])[-1:].isalpha() + prefix)
            self._link_suffixes.append(suffix)
        elif name == "Strikethrough":
            self._scopes.append((name, "removed", len(self._fragments)))
        elif name == "List":
            self._list_counters.append(0)
            append("\n")
        elif name == "Item":
            append(self._format_list_marker(source[start : span["end"]]))
        elif name in ("TableHead", "TableRow"):
            append("\n| ")
        elif name == "BlockQuote" and re.match(rb"> ?\d", source[start : start + 3]):
            append("\n> ")  # This is a comparison, as in "> 50 t".

    def _end_tag(self, name: str) -> None:
        if name in ("Link", "Image"):
            self._fragments.append(self._link_suffixes.pop())
        elif name == "Strikethrough":
            self._close_scope(name)
        elif name == "TableCell":
            self._fragments.append(" | ")
        else:
            if name == "List":
                self._list_counters.pop()
            self._fragments.append("\n")

    def _format_list_marker(self, item: bytes) -> str:
        """Return the marker of `item` as written, except that a list of items written "1." is numbered in sequence."""
        match = _LIST_MARKER.match(item)
        marker = match[1].decode() if match else "-"
        number = self._list_counters[-1] + 1 if marker[:-1] == "1" else 0
        self._list_counters[-1] = 0 if _HEADING_IN_ITEM.search(item) else number
        return f"{number}{marker[-1]} " if number else "- " if marker == "*" else f"{marker} "

    def _render_html(self, markup: str) -> None:
        offset = 0
        for match in _HTML_TAG.finditer(markup):
            self._fragments.append(html.unescape(markup[offset : match.start()]))
            offset = match.end()
            if match[2]:
                self._render_html_tag(match)
        self._fragments.append(html.unescape(markup[offset:]))

    def _render_html_tag(self, match: re.Match[str]) -> None:
        is_end_tag, tag = bool(match[1]), match[2].lower()
        if _BLOCK_TAG.fullmatch(tag):
            self._fragments.append("\n")
        elif not _INLINE_TAG.fullmatch(tag) and tag not in _SCOPE_BY_TAG:
            self._fragments.append(match[0])  # This is a placeholder, such as "<name>".
            return
        if is_end_tag:
            self._close_scope(tag)
            self._fragments.append(" | " if tag in ("td", "th") else "")
        elif tag not in ("br", "hr", "img"):
            self._scopes.append((tag, _get_transformation(tag, match[3]), len(self._fragments)))

    def _close_scope(self, tag: str) -> None:
        # Unclosed elements accumulate, so only the innermost ones are searched.
        indexes = range(len(self._scopes) - 1, max(-1, len(self._scopes) - 20), -1)
        if (index := next((index for index in indexes if self._scopes[index][0] == tag), None)) is None:
            return
        _, transformation, start = self._scopes[index]
        del self._scopes[index:]
        if not transformation:
            return
        text = "".join(self._fragments[start:])
        del self._fragments[start:]
        if transformation == "removed":
            self.removed_texts.append(text)
        else:
            position: ScriptPosition = "superscript" if transformation == "superscript" else "subscript"
            self._fragments.append(format_inline_script(self.link_markers.extract_anchors(text), position))


def _get_transformation(tag: str, attributes: str) -> str:
    """Return "superscript", "subscript", "removed" or "" for an HTML element."""
    for style, hidden in _STYLE_ATTRIBUTE.findall(attributes):
        if hidden or (role := get_style_role(style)):
            return role.layout if not hidden and role and role.layout.endswith("script") else "removed"
    return _SCOPE_BY_TAG.get(tag, "")
