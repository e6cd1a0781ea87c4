"""Applies the operations of several amending acts in order of time, for an act's text at a date and its history."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from legislation.amendments.applier import apply_operations
from legislation.amendments.model import Operation, OperationResult
from legislation.errors import InputError
from legislation.model import Act, Provision
from legislation.text.messages import format_count

type Unit = tuple[Provision, ...]


class AmendingAct(NamedTuple):
    """An act and those of its operations that change the base act."""

    act: Act
    operations: Sequence[Operation]


class _ScheduledOperation(NamedTuple):
    """`order_date` is the date of effect, or the date of `source` if that is later or the former is unknown."""

    order_date: datetime.date
    source: Act
    operation: Operation


@dataclass(frozen=True)
class ConsolidatedAct:
    """An act with the amendments of other acts applied. The text is computed and unofficial.

    Attributes:
        base: The act before the amendments.
        act: The act after the amendments. A repealed article keeps its label and has no text.
        date: The date of the text, or None if the operations were applied whatever their date.
        amending_acts: The acts whose operations were considered, in order of date.
        results: The outcome of each operation, in order of application. A result has the attributes `operation`,
            `applied`, `reason`, `articles` and `is_pending`.
        warnings: Messages about the inputs, such as an amending act that does not change `base`.
    """

    base: Act
    act: Act
    date: datetime.date | None
    amending_acts: tuple[Act, ...]
    results: tuple[OperationResult, ...]
    warnings: tuple[str, ...] = ()

    @property
    def notice(self) -> str:
        """The statement that must accompany the text wherever it is shown."""
        keys = ", ".join(act.key for act in self.amending_acts) or "none"
        scope = f"It is the text on {self.date}." if self.date else "Amendments are applied whatever their date."
        sentences = [
            f"This text is computed and unofficial. It is complete only as far as these amending acts: {keys}."
        ]
        sentences.append(scope)
        if failed_count := sum(map(is_failure, self.results)):
            sentences.append(f"{format_count(failed_count, 'operation')} could not be applied.")
        if undated_count := sum(map(self._is_date_uncertain, self.results)):
            sentences.append(f"The date of effect of {format_count(undated_count, 'applied operation')} is unknown.")
        return " ".join(sentences)

    @cached_property
    def marks(self) -> dict[str, list[str]]:
        """The reasons why an article's text may be wrong, by the article's name. The key "" is the act as a whole."""
        marks: dict[str, dict[str, None]] = {}
        for result in self.results:
            operation = result.operation
            if is_failure(result):
                mark = f"An amendment by {operation.source_key} was not applied: {result.reason}"
            elif self._is_date_uncertain(result):
                mark = f"An amendment by {operation.source_key} is shown, but its date of effect is unknown"
                mark += f": {operation.effect.condition}" if operation.effect.condition else ""
            else:
                continue
            for name in get_article_names(result) or ("",):
                marks.setdefault(name, {})[f"{mark.rstrip('.')}."] = None
        return {name: list(article_marks) for name, article_marks in marks.items()}

    @cached_property
    def changed_articles(self) -> frozenset[str]:
        """The names of the articles that an applied operation changed, inserted or repealed."""
        return frozenset(name for result in self.results if result.applied for name in result.articles)

    @cached_property
    def repealed_articles(self) -> frozenset[str]:
        """The names of the articles that an applied operation left without text."""
        repeals = [result for result in self.results if result.applied and result.operation.type == "repeal"]
        is_act_repealed = any(result.operation.target.is_whole_act for result in repeals)
        names = {name for result in repeals for name in result.articles}
        empty_names = (name for name, unit in index_articles(self.act).items() if not any(p.text for p in unit))
        return frozenset(name for name in empty_names if is_act_repealed or name in names)

    def _is_date_uncertain(self, result: OperationResult) -> bool:
        effect = result.operation.effect
        may_be_in_base = self.base.version and effect.earliest_date and effect.earliest_date <= self.base.version
        return result.applied and not effect.date and bool(self.date or effect.condition or may_be_in_base)


class ArticleChange(NamedTuple):
    """What one amending act did to one article on one date. `before` or `after` is empty if there was no article."""

    source: Act
    results: tuple[OperationResult, ...]
    before: Unit
    after: Unit


def is_failure(result: OperationResult) -> bool:
    return not result.applied and not result.is_pending


def get_article_names(result: OperationResult) -> tuple[str, ...]:
    """Return the names of the articles that an operation concerns. There are none if its target is the whole act."""
    target = result.operation.target
    if target.is_whole_act and result.operation.type == "repeal":
        return ()
    return result.articles or ((target.article.name,) if target.article and target.article.name else ())


def group_units(act: Act) -> Iterator[Unit]:
    """Yield each top-level provision of `act` together with its descendants."""
    return (tuple(unit) for _, unit in groupby(act.provisions, lambda provision: provision.address[0]))


def index_articles(act: Act) -> dict[str, Unit]:
    return {unit[0].address[0][1]: unit for unit in group_units(act) if unit[0].address[0][0] == "article"}


def consolidate_act(
    base: Act, amending_acts: Iterable[AmendingAct], date: datetime.date | None = None, warnings: Iterable[str] = ()
) -> ConsolidatedAct:
    """Apply the operations that take effect by `date`. Raise `InputError` if `date` is before the text of `base`."""
    if date and (base_date := base.version or base.date) and date < base_date:
        raise InputError(f"the date {date} is before {base_date}, which is the date of the text of {base.key}")
    amending_acts = sorted(amending_acts, key=_get_sort_key)
    due_operations, pending_results = [], []
    for _, source, operation in _schedule_operations(base, amending_acts):
        # An operation without a date cannot take effect before its act exists.
        start = operation.effect.date or source.published or source.date
        if date and start and date < start:
            reason = f"it takes effect on {start}" if operation.effect.date else f"its act is dated {start}"
            pending_results.append(OperationResult(operation, False, f"{reason}, after {date}", is_pending=True))
        else:
            due_operations.append(operation)
    consolidation = apply_operations(base, due_operations)
    warnings = (*warnings, *_describe_included_acts(base, amending_acts), *_describe_gaps(base, amending_acts))
    sources = tuple(amending.act for amending in amending_acts)
    act = replace(consolidation.act, coverage=base.coverage)
    return ConsolidatedAct(base, act, date, sources, (*consolidation.results, *pending_results), warnings)


def compute_article_histories(base: Act, amending_acts: Iterable[AmendingAct]) -> dict[str, list[ArticleChange]]:
    """Return the changes to each article in order of time, by its name. The key "" has the other operations."""
    histories: dict[str, list[ArticleChange]] = {}
    act, articles = base, index_articles(base)
    schedule = _schedule_operations(base, sorted(amending_acts, key=_get_sort_key))
    for _, group in groupby(schedule, lambda entry: (entry.order_date, entry.source.iri)):
        entries = list(group)
        consolidation = apply_operations(act, [entry.operation for entry in entries])
        previous_articles, act, articles = articles, consolidation.act, index_articles(consolidation.act)
        results_by_name: dict[str, list[OperationResult]] = {}
        for result in consolidation.results:
            for name in get_article_names(result) or ("",):
                results_by_name.setdefault(name, []).append(result)
        for name, results in results_by_name.items():
            before, after = previous_articles.get(name, ()), articles.get(name, ())
            histories.setdefault(name, []).append(ArticleChange(entries[0].source, tuple(results), before, after))
    return histories


def _get_sort_key(amending: AmendingAct) -> tuple[datetime.date, int, str]:
    """Order by date, and acts of one date by number, so that the order of the inputs has no effect."""
    return amending.act.date or datetime.date.max, len(amending.act.iri), amending.act.iri


def _schedule_operations(base: Act, amending_acts: Sequence[AmendingAct]) -> list[_ScheduledOperation]:
    schedule = []
    for source, operations in amending_acts:
        source_date = source.published or source.date
        # An undated operation stays beside the earliest dated ones of its act, on which it may depend.
        default_date = min(filter(None, (operation.effect.date for operation in operations)), default=source_date)
        for operation in operations:
            if not _is_included(base, source, operation):
                dates = filter(None, (operation.effect.date or default_date, source_date))
                schedule.append(_ScheduledOperation(max(dates, default=datetime.date.max), source, operation))
    return sorted(schedule, key=lambda entry: entry.order_date)


def _is_included(base: Act, source: Act, operation: Operation) -> bool:
    """Return whether `base` is a consolidated text that is known to contain the result of `operation`."""
    dates = source.date, operation.effect.date
    return all(base.version and date and date <= base.version for date in dates)


def _describe_included_acts(base: Act, amending_acts: Sequence[AmendingAct]) -> Iterator[str]:
    for source, operations in amending_acts:
        if count := sum(_is_included(base, source, operation) for operation in operations):
            yield f"{base.key} already contains {format_count(count, 'operation')} of {source.key}"


def _describe_gaps(base: Act, amending_acts: Sequence[AmendingAct]) -> Iterator[str]:
    for act in (base, *(amending.act for amending in amending_acts)):
        if act.gaps:
            yield f"{act.key} may be incomplete: {'; '.join(act.gaps)}"
