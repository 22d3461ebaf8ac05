"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

OUT_OF_MEMORY = "There is not enough memory for this. Try fewer dimensions, or trim the graph."


class EmbedlabError(ValueError):
    """A user's mistake, worded as a sentence that names the cause and the fix."""


def unknown(kind: str, name: object, known: Iterable[str]) -> EmbedlabError:
    """The error for a name that is not among `known`, with the nearest match or the choices."""
    choices = list(known)
    if close := get_close_matches(str(name), choices[:50_000], n=1):
        hint = f"Did you mean '{close[0]}'?"
    else:
        hint = f"Choose from: {', '.join(choices[:30])}{', …' if len(choices) > 30 else '.'}"
    return EmbedlabError(f"There is no {kind} '{name}'. {hint if choices else ''}".strip())
