"""Render an evaluation as an HTML page of charts, modelled on the figures of Nanda et al."""

from collections import defaultdict
from typing import NamedTuple

from kg.reports.html_writer import render_template
from similarity.evaluation.results import Evaluation


class BarGroup(NamedTuple):
    """The precision, recall and F of one method, with the confidence interval of F."""

    method: str
    values: tuple[float, float, float]
    interval: tuple[float | None, float | None] = (None, None)


def render_charts(evaluation: Evaluation) -> str:
    sections: dict[str, dict[str, list[BarGroup]]] = defaultdict(lambda: defaultdict(list))
    for score in evaluation.scores:
        title = f"{score.set}, {score.country}"
        fixed_bars = BarGroup(score.method, (score.precision, score.recall, score.f), (score.f_low, score.f_high))
        sections["One setting for all pairs, with F's 95% interval"][title].append(fixed_bars)
        oracle_bars = BarGroup(score.method, (score.oracle_precision, score.oracle_recall, score.oracle_f))
        sections["The paper's protocol: each directive's best threshold"][title].append(oracle_bars)
    for balanced in evaluation.balanced:
        bars = BarGroup(balanced.method, (balanced.precision, balanced.recall, balanced.f))
        sections["Classifiers on balanced examples"][f"{balanced.country}, {balanced.protocol}"].append(bars)
    return render_template("charts.html", sections=sections, evaluation=evaluation)
