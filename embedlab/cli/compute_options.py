"""Options of the commands that compute: the method's settings, the task, and threads."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

import click

from embedlab.api import computing
from embedlab.cli.options import Command, Decorator, declared_options, given, stacked
from embedlab.methods import configure
from embedlab.methods.base import Method
from embedlab.params import Param, assignments
from embedlab.tasks.base import Task

method_option = click.option(
    "-m", "--method", required=True, help="One of those that `embedlab methods` lists."
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="The random seed.")


@dataclass(frozen=True)
class RunOptions:
    settings: Mapping[str, str]
    preset: str
    seed: int

    def method(self, name: str) -> Method:
        return configure(name, self.settings, self.preset)


def run_options(command: Command) -> Command:
    """Hands the command one `options`."""

    @wraps(command)
    def with_options(settings: tuple[str, ...], preset: str, seed: int, **others: Any) -> None:
        command(options=RunOptions(assignments(settings), preset, seed), **others)

    return stacked(
        click.option(
            "--set", "settings", metavar="NAME=VALUE", multiple=True, help="Set a parameter; repeats."
        ),
        click.option(
            "--preset", default="default", metavar="paper", help="Start from the published settings."
        ),
        seed_option,
    )(with_options)


def computing_options(command: Command) -> Command:
    @wraps(command)
    def with_threads(threads: int | None, no_cache: bool, **others: Any) -> None:
        with computing(threads, cache=not no_cache):
            command(**others)

    return stacked(
        click.option("--threads", type=int, help="How many threads to use. [default: all cores]"),
        click.option("--no-cache", is_flag=True, help="Neither reuse nor keep results."),
    )(with_threads)


def task_options(tasks: Mapping[str, type[Task]], without: Collection[str] = ()) -> Decorator:
    """Hands the command one `task`, with an option for each of its parameters."""
    declared: dict[str, Param] = {}
    for key, task in tasks.items():
        for name in [name for name in task.params() if name not in without]:
            first, own = declared.setdefault(name, task.params()[name]), task.params()[name].default
            if own != first.default:
                declared[name] = replace(first, help=f"{first.help} For {key}, {own} by default.")

    def apply(command: Command) -> Command:
        @wraps(command)
        def with_task(task: str, **others: Any) -> None:
            settings = given({name: others.pop(name) for name in declared})
            command(task=tasks[task].of(settings), **others)

        choice = click.option("--task", type=click.Choice(list(tasks)), default="classify", show_default=True)
        return stacked(choice, declared_options(declared.values()))(with_task)

    return apply
