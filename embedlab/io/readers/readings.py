"""Counting the readings of a table that leaves a choice, by reading it with the options of each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.io.ambiguity import AmbiguousInput, Reading
from embedlab.io.filtering import trim
from embedlab.io.options import NONE, ReadOptions
from embedlab.io.raw_graph import RawGraph
from embedlab.io.raw_sides import separate_sides
from embedlab.io.tables.cells import numbers

Reader = Callable[[ReadOptions], RawGraph]


def settle(read: Reader, options: ReadOptions) -> RawGraph:
    """The one reading that there is, or `AmbiguousInput` with those of the choices that give a graph."""
    try:
        return read(options)
    except AmbiguousInput as question:
        if all(reading.nodes for reading in question.readings):
            raise
        readings, faults = [], []
        for reading in question.readings:
            try:
                readings.append(_counted(read, options, reading))
            except EmbedlabError as fault:
                faults.append(fault)
        if not readings:
            raise EmbedlabError(f"{question.cause} {faults[0]}") from None
        raise AmbiguousInput(question.cause, readings) from None


def _counted(read: Reader, given: ReadOptions, reading: Reading) -> Reading:
    """A reading that leads to a further question is counted by the first answer to it that can be read."""
    options = given.varied(reading.options)
    try:
        raw = separate_sides(read(options).with_options(options), options)
        try:
            weights = numbers(raw.edges[raw.weight], options.decimal) if raw.weight else 0
        except EmbedlabError:  # An unclear decimal mark is a question of its own.
            raw, weights = replace(raw, weight=None), 0
        if not (options.weight or np.isfinite(weights).all()):
            raw, reading = (
                replace(raw, weight=None),
                replace(reading, options={**reading.options, "weight": NONE}),
            )
        return reading.counted_on(trim(raw.to_graph("", options.decimal), options))
    except AmbiguousInput as question:
        for answer in question.readings:
            with suppress(EmbedlabError):
                counted = answer if answer.nodes else _counted(read, options, answer)
                return replace(reading, nodes=counted.nodes, edges=counted.edges)
        raise EmbedlabError(question.cause) from None
