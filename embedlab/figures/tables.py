"""Tables of results formatted for reading, in the app, the report and the terminal."""

from collections.abc import Callable

import pandas as pd

from embedlab.runs.evaluation.scoreboard import Scoreboard, score_text
from embedlab.tasks import TASKS
from embedlab.tasks.base import LOWER_IS_BETTER

_TITLES = {name: title for task in TASKS.values() for name, title in task.metrics.items()}
_TITLES["partial"] = "Partial score"
_FORMATS = {
    "seconds": "{:.2f}".format,
    "level": "{:g}".format,
    "change": "{:+.3f}".format,
    "density": "{:.5f}".format,
    "transitivity": "{:.4f}".format,
}


def format_scoreboard(board: Scoreboard) -> pd.DataFrame:
    """One row of text for each run and baseline."""
    return pd.DataFrame(
        {
            "Method": row.candidate.title + (" (baseline)" if row.is_baseline else ""),
            **{title: row.text(metric) for metric, title in board.metrics.items()},
            **({"Scorer": row.scorer} if board.rows[0].scorer else {}),
            "Time": "" if row.is_baseline else f"{row.seconds:.2f} s",
            "Also uses": ", ".join(row.uses),
            "Verdict": board.verdict(row),
        }
        for row in board.rows
    )


def format_table(table: pd.DataFrame) -> pd.DataFrame:
    """Each `_std` column joins its mean, numbers are rounded, and columns get titles."""
    text = table.drop(columns=[name for name in table if name.endswith("_std") or name == "baseline"])
    if "baseline" in table and "method" in table:
        text["method"] = table["method"].mask(table["baseline"], table["method"] + " (baseline)")
    for name in text:
        if (metric := name.removeprefix("test_")) in LOWER_IS_BETTER:
            scores = zip(table[name], table[f"{name}_std"], strict=True)
            text[name] = ["" if pd.isna(mean) else score_text(metric, mean, std) for mean, std in scores]
            continue
        if text[name].dtype.kind in "fi":
            text[name] = _texts(table[name], _FORMATS.get(name, _number))
        if f"{name}_std" in table:
            text[name] += _texts(table[f"{name}_std"], " ± {:.3f}".format)
    return text.fillna("").rename(columns=lambda name: _TITLES.get(name, name.replace("_", " ").capitalize()))


def _texts(numbers: pd.Series, formatter: Callable[[float], str]) -> list[str]:
    return ["" if pd.isna(number) else formatter(number) for number in numbers.tolist()]


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:z.3f}"
