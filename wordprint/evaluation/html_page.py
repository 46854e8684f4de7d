"""An evaluation as one HTML file that loads nothing from anywhere."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordprint.evaluation.report import Evaluation, FirstCandidate, Table, estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BINS = 10
_MOST_WRONG_NAMES = 300


def html_report(evaluation: Evaluation) -> str:
    guesses = {configuration: each for configuration, each in evaluation.guesses.items() if each}
    plots = [plot(partial(draw, guesses=guesses)) for draw in (_coverage, _calibration) if guesses]
    plots += [plot(partial(_top_n, curves=evaluation.curves))] if evaluation.curves else []
    tables = [*evaluation.tables, *(_bins(own, configuration) for configuration, own in guesses.items())]
    wrong = [(key, it) for key, own in guesses.items() for it in own if it.named and not it.right]
    wrong.sort(key=lambda item: -(item[1].probability or 0))
    return page(
        "Speaker identification",
        evaluation.notes,
        plots,
        tables,
        setting=evaluation.setting,
        is_crossmedia=bool(evaluation.curves),
        has_guesses=bool(guesses),
        wrong=wrong[:_MOST_WRONG_NAMES],
        wrong_count=len(wrong),
    )


def page(
    title: str, notes: Sequence[str], plots: Sequence[str], tables: Sequence[Table], **more: object
) -> str:
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    template = templates.get_template("report.html")
    return template.render(title=title, notes=notes, plots=plots, tables=tables, **more)


def plot(draw: Callable[["Axes"], None]) -> str:
    """A drawing as an SVG element."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3.8), layout="constrained")
    axes = figure.subplots()
    draw(axes)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return svg.getvalue()[svg.getvalue().index("<svg") :]


def _coverage(axes: "Axes", guesses: Mapping[str, Sequence[FirstCandidate]]) -> None:
    for configuration, own in guesses.items():
        right = [guess.right for guess in sorted(own, key=lambda guess: -(guess.probability or 0))]
        named = np.arange(1, len(right) + 1)
        axes.plot(100 * named / len(right), 100 * np.cumsum(right) / named, label=configuration)
    axes.set(
        title="Precision against coverage", xlabel="Labels named, surest first (%)", ylabel="Precision (%)"
    )


def _binned(guesses: Sequence[FirstCandidate]) -> dict[int, list[FirstCandidate]]:
    bins: dict[int, list[FirstCandidate]] = {}
    for guess in sorted(guesses, key=lambda it: it.probability or 0):
        bins.setdefault(min(int((guess.probability or 0) * _BINS), _BINS - 1), []).append(guess)
    return bins


def _bins(guesses: Sequence[FirstCandidate], configuration: str) -> Table:
    table = Table(f"Calibration ({configuration})", ["Probability", "Mean probability", "Right"], {})
    for number, own in _binned(guesses).items():
        claimed = estimate((it.recording, it.probability or 0, 1) for it in own)
        claimed = claimed and claimed._replace(counts=f"{len(own):,} label{'s' * (len(own) > 1)}")
        right = estimate((it.recording, it.right, 1) for it in own)
        table.put(f"{100 * number // _BINS} to {100 * (number + 1) // _BINS}", [claimed, right])
    return table


def _calibration(axes: "Axes", guesses: Mapping[str, Sequence[FirstCandidate]]) -> None:
    axes.plot([0, 100], [0, 100], ":", color="grey", label="perfect")
    for configuration, own in guesses.items():
        bins = _binned(own).values()
        means = 100 * np.array(
            [np.mean([(it.probability or 0, it.right) for it in each], axis=0) for each in bins]
        )
        axes.plot(*means.T, marker="o", label=configuration)
        for (x, y), each in zip(means, bins, strict=True) if len(guesses) == 1 else ():
            axes.annotate(f"{len(each):,}", (x, y), (4, -11), textcoords="offset points", fontsize=8)
    title = f"Calibration: labels in bins of {100 // _BINS} points"
    axes.set(title=title, xlabel="Probability of the first candidate (%)", ylabel="Right (%)")


def _top_n(axes: "Axes", curves: Mapping[str, Sequence[float]]) -> None:
    best = np.arange(1, len(next(iter(curves.values()))) + 1)
    axes.plot(best, 100 * best / len(best), ":", color="grey", label="chance")
    for method, rates in curves.items():
        axes.plot(best, rates, label=method)
    axes.set(title="The right biography among the first N", xlabel="N", ylabel="Speakers (%)")
