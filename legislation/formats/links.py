"""Preservation of a publisher's hyperlinks through parsing, which moves and changes the surrounding text."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from legislation.model import Provision

# During parsing, a link is encoded in the text as _START, link text, _SEPARATOR, URL index, _END.
_START, _SEPARATOR, _END = "\ufdd1", "\ufdd2", "\ufdd3"
_MARKED_LINK = re.compile(f"{_START}([^{_START}-{_END}]*){_SEPARATOR}(\\d+){_END}")
_MARKER = re.compile(f"{_SEPARATOR}\\d+{_END}|[{_START}-{_END}]")
_CONTEXT_LENGTH = 16
_MAX_CANDIDATE_COUNT = 2000


class Anchor(NamedTuple):
    """A hyperlink. `context` is the text that follows it, which distinguishes links that have the same `text`."""

    text: str
    context: str
    address: str


class LinkMarkers:
    """Encodes hyperlinks as markers in text, and later decodes the markers into `anchors`."""

    def __init__(self) -> None:
        self.anchors: list[Anchor] = []
        self._urls: list[str] = []

    def create_markers(self, url: str) -> tuple[str, str]:
        """Return the markers to insert before and after the text of a link to `url`."""
        self._urls.append(url)
        return _START, f"{_SEPARATOR}{len(self._urls) - 1}{_END}"

    def extract_anchors(self, text: str) -> str:
        """Append the links marked in `text` to `anchors`, and return `text` without the markers."""
        if not self._urls:
            return text
        for match in _MARKED_LINK.finditer(text):
            following_text = _MARKER.sub("", text[match.end() : match.end() + 3 * _CONTEXT_LENGTH])
            context = " ".join(following_text.partition("\n")[0].split())[:_CONTEXT_LENGTH]
            if (link_text := " ".join(match[1].split())) and int(match[2]) < len(self._urls):
                self.anchors.append(Anchor(link_text, context, self._urls[int(match[2])]))
        return _MARKER.sub("", text)


def attach_links(provisions: Sequence[Provision], anchors: Sequence[Anchor]) -> tuple[Provision, ...]:
    """Locate `anchors` in `provisions` and set their `links`. Skip a text and context that has several URLs."""
    urls: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for link_text, context, url in anchors:
        urls[link_text][context].add(url)
    texts_by_first_word = defaultdict(list)
    for link_text in sorted(urls, key=len, reverse=True):
        texts_by_first_word[_extract_first_word(link_text)].append(link_text)

    def find_links(text: str) -> tuple[tuple[int, int, str], ...]:
        links: list[tuple[int, int, str]] = []
        for word in re.finditer(r"\w+", text):
            start = word.start()
            if word[0] not in texts_by_first_word or (links and start < links[-1][1]):
                continue
            for link_text in texts_by_first_word[word[0]][:_MAX_CANDIDATE_COUNT]:
                if text.startswith(link_text, start):
                    end = start + len(link_text)
                    following_text = " ".join(text[end : end + 3 * _CONTEXT_LENGTH].partition("\n")[0].split())
                    if len(candidate_urls := urls[link_text].get(following_text[:_CONTEXT_LENGTH], ())) == 1:
                        links.append((start, end, min(candidate_urls)))
                        break
        return tuple(links)

    return tuple(replace(unit, links=find_links(unit.text)) if anchors else unit for unit in provisions)


def _extract_first_word(text: str) -> str:
    match = re.match(r"\w+", text)
    return match[0] if match else ""
