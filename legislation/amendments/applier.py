"""Applies operations to an act."""

import datetime
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from legislation.amendments.article_lines import to_lines, to_provisions
from legislation.amendments.editor import ArticleEditor
from legislation.amendments.locator import NotApplicableError, compile_words_pattern, is_suffixed
from legislation.amendments.model import Consolidation, Operation, OperationResult, Step, Target
from legislation.amendments.number_order import compute_sort_key
from legislation.amendments.paths import normalize_name
from legislation.amendments.wording import get_wording_parser
from legislation.jurisdiction import get_jurisdiction
from legislation.language import get_official_language
from legislation.model import Act, Provision
from legislation.structure.lines import DIVISION_KINDS, Line


def apply_operations(base: Act, operations: Iterable[Operation], date: datetime.date | None = None) -> Consolidation:
    """Apply `operations` to `base` in the given order, except those that take effect after `date`.

    The caller selects the operations whose target is `base`. One that does not apply exactly changes nothing. The time
    of an operation on an article depends on the size of that article, and not on that of the act.
    """
    editor = _ActEditor(base)
    results = tuple(editor.apply_operation(operation, date) for operation in operations)
    return Consolidation(replace(base, provisions=tuple(editor.iterate_provisions())), results)


@dataclass(slots=True, eq=False)
class _Node:
    """A top-level provision with its children, in a doubly linked list. `editor` is set once an article is edited."""

    provisions: list[Provision]
    name: str = ""
    editor: ArticleEditor | None = None
    is_changed: bool = False
    previous: _Node | None = field(default=None, repr=False)
    next: _Node | None = field(default=None, repr=False)

    @property
    def kind(self) -> str:
        return self.provisions[0].kind if self.provisions else "article" if self.name else ""


class _ActEditor:
    def __init__(self, act: Act) -> None:
        self._parser = get_wording_parser(get_official_language(act.language), get_jurisdiction(act.jurisdiction))
        self._head = last = _Node([])
        self._articles: dict[str, _Node] = {}
        for (kind, name), group in groupby(act.provisions, key=lambda provision: provision.address[0]):
            last = self._link_node(_Node(list(group), name), last)
            if kind == "article":
                self._articles[normalize_name(name)] = last
        self._sorted_keys = sorted((compute_sort_key(key), key) for key in self._articles if key[:1].isdigit())

    def iterate_provisions(self) -> Iterator[Provision]:
        for node in self._iterate_nodes(self._head):
            if node.editor and node.is_changed:
                yield from to_provisions(node.editor.lines, node.name, self._parser.language, node.provisions)
            else:
                yield from node.provisions

    @staticmethod
    def _iterate_nodes(start: _Node) -> Iterator[_Node]:
        node = start
        while node.next:
            yield (node := node.next)

    @staticmethod
    def _link_node(node: _Node, previous: _Node) -> _Node:
        node.previous, node.next = previous, previous.next
        if previous.next:
            previous.next.previous = node
        previous.next = node
        return node

    def apply_operation(self, operation: Operation, date: datetime.date | None) -> OperationResult:
        effect, article = operation.effect, operation.target.article
        nodes = self._find_nodes(operation.target)
        names = tuple(node.name for node in nodes) or ((article.name,) if article else ())
        if date and (start := effect.date or effect.earliest_date) and start > date:
            reason = f"it takes effect on {start}" if effect.date else f"its act is dated {start}"
            return OperationResult(operation, False, reason, names, is_pending=True)
        try:
            self._check_operation(operation)
            self._edit_nodes(nodes, operation)
        except NotApplicableError as error:
            return OperationResult(operation, False, str(error), names)
        return OperationResult(operation, True, "", names)

    @staticmethod
    def _check_operation(operation: Operation) -> None:
        path, effect = operation.target.path, operation.effect
        if operation.problem or operation.type == "amend":
            raise NotApplicableError(operation.problem or "the instruction does not specify the change")
        if effect.condition and not effect.is_commencement:
            raise NotApplicableError(f"it depends on a condition: {effect.condition}")
        if operation.exceptions:
            raise NotApplicableError(f"it has an exception: {Target(operation.exceptions[0]).format_path()}")
        is_division = operation.type in ("delete", "replace") and all(step.kind == "division" for step in path)
        if path and path[0].kind != "article" and not is_division:
            raise NotApplicableError(f"{operation.target.format_path()} is outside the articles")
        if not path and not operation.target.words and operation.type != "repeal":
            raise NotApplicableError("the instruction names no provision")

    def _find_nodes(self, target: Target) -> list[_Node]:
        """Return the existing articles that `target` includes."""
        if target.article:
            return self._find_articles(target.article)
        if target.path:
            return self._find_division_articles(target) if all(s.kind == "division" for s in target.path) else []
        if target.words:
            pattern = compile_words_pattern(target.words)
            return [
                node
                for node in self._articles.values()
                if any(pattern.search(line.text) for line in self._get_editor(node).lines)
            ]
        return list(self._articles.values()) if target.is_resolved else []

    def _find_articles(self, step: Step) -> list[_Node]:
        key = normalize_name(step.name)
        if not (first := self._articles.get(key)):
            return []
        nodes, last = [first], self._articles.get(normalize_name(step.last_name))
        for node in self._iterate_nodes(first) if last or step.includes_suffixed else ():
            if node.kind == "article":
                if nodes[-1] is last or (not last and not is_suffixed(normalize_name(node.name), key)):
                    break
                nodes.append(node)
        return nodes

    def _find_division_articles(self, target: Target) -> list[_Node]:
        """Return the articles of the division that `target` names, or [] if it names none or several."""
        nodes = list(self._iterate_nodes(self._head))
        for step in target.path:
            kind = self._parser.parse_division_kind(step.label)
            starts = [
                index
                for index, node in enumerate(nodes)
                if node.kind == kind and normalize_name(node.provisions[0].label) == normalize_name(step.name)
            ]
            if len(starts) != 1:
                return []
            closing_kinds = (*DIVISION_KINDS[: DIVISION_KINDS.index(kind) + 1], "annex", "signature")
            nodes = nodes[starts[0] + 1 :]
            nodes = nodes[: next((index for index, node in enumerate(nodes) if node.kind in closing_kinds), None)]
        return [node for node in nodes if node.kind == "article"]

    def _get_editor(self, node: _Node) -> ArticleEditor:
        node.editor = node.editor or ArticleEditor(to_lines(node.provisions), self._parser)
        return node.editor

    def _edit_nodes(self, nodes: list[_Node], operation: Operation) -> None:
        target = operation.target
        is_whole = not target.words and not operation.is_inline and not (target.article and target.path[1:])
        if is_whole and operation.type == "insert":
            self._insert_article(target.path[0], operation)
        elif not nodes:
            raise NotApplicableError(f"{Target(target.path[:1]).format_path() or 'the text'} was not found")
        elif (
            target.article
            and target.article.last_name
            and normalize_name(target.article.last_name) not in self._articles
        ):
            raise NotApplicableError(f"article {target.article.last_name} was not found")
        elif (
            is_whole
            and operation.type == "renumber"
            and operation.new_number
            and operation.new_number.kind == "article"
        ):
            self._renumber_article(nodes[0], operation.new_number)
        elif is_whole and operation.type == "replace" and not target.article:
            self._replace_division(nodes, operation)
        elif is_whole and operation.type != "renumber":
            for node in nodes:
                self._replace_article(node, operation.wording if node is nodes[0] else "")
        elif nodes[1:] and not target.every_occurrence:
            raise NotApplicableError(f"the target is in {len(nodes)} articles")
        else:
            inner = operation if target.article else replace(operation, target=replace(target, path=()))
            for node in nodes:
                self._get_editor(node).apply_operation(inner)
                node.is_changed = True

    def _replace_division(self, nodes: list[_Node], operation: Operation) -> None:
        """Replace the articles in `nodes` with those of the new wording. The division's heading is not changed."""
        items = [(item.step, item.text) for item in self._parser.split_items(operation.wording, "article") if item.step]
        existing = (self._articles.get(normalize_name(step.name)) for step, _ in items)
        if not items or not {*existing} <= {*nodes, None} or not all(step.name[:1].isdigit() for step, _ in items):
            raise NotApplicableError("the articles in the new wording are not those of the division")
        for node in nodes:
            self._replace_article(node, "")
        for step, wording in items:
            self._insert_article(step, replace(operation, wording=wording))

    def _replace_article(self, node: _Node, wording: str) -> None:
        """Replace the text of `node` with `wording`. The article keeps its heading unless `wording` has a number."""
        first = self._get_editor(node).lines[0]
        number, heading, lines = self._parser.parse_article(wording)
        first = first._replace(text=heading if number or not wording else first.text)
        node.editor, node.is_changed = ArticleEditor([first, *lines], self._parser), True

    def _insert_article(self, step: Step, operation: Operation) -> None:
        key = normalize_name(step.name)
        if not key:
            raise NotApplicableError("the new article has no number")
        if node := self._articles.get(key):
            if self._get_editor(node).lines[1:]:
                raise NotApplicableError(f"article {step.label} already exists")
            self._replace_article(node, operation.wording)
            return
        number, heading, lines = self._parser.parse_article(operation.wording)
        editor = ArticleEditor([Line(heading, "article", number or step.label, is_heading=True), *lines], self._parser)
        node = _Node([], step.name, editor, is_changed=True)
        self._link_node(node, self._find_predecessor(key, operation))
        self._register_article(node)

    def _find_predecessor(self, key: str, operation: Operation) -> _Node:
        if operation.anchor and operation.anchor[0].kind == "article":
            if not (anchor := self._articles.get(normalize_name(operation.anchor[0].name))):
                raise NotApplicableError(f"article {operation.anchor[0].label} was not found")
            return (anchor.previous or self._head) if operation.position == "before" else anchor
        if not self._sorted_keys or not key[0].isdigit():
            raise NotApplicableError("the position of the new article is not specified")
        index = bisect_left(self._sorted_keys, (compute_sort_key(key), key))
        neighbor = self._articles[self._sorted_keys[max(0, index - 1)][1]]
        return neighbor if index else neighbor.previous or self._head

    def _register_article(self, node: _Node) -> None:
        key = normalize_name(node.name)
        self._articles[key] = node
        if key[:1].isdigit():
            insort(self._sorted_keys, (compute_sort_key(key), key))

    def _renumber_article(self, node: _Node, step: Step) -> None:
        if not step.name or normalize_name(step.name) in self._articles:
            raise NotApplicableError(f"article {step.label} already exists")
        lines, old_key = self._get_editor(node).lines, normalize_name(node.name)
        keyword = lines[0].number.partition(" ")[0] if lines[0].number[:1].isalpha() else ""
        lines[0] = lines[0]._replace(number=f"{keyword} {step.label}".strip())
        del self._articles[old_key]
        if old_key[:1].isdigit():
            del self._sorted_keys[bisect_left(self._sorted_keys, (compute_sort_key(old_key), old_key))]
        node.name, node.is_changed = step.name, True
        self._register_article(node)
