"""Widgets whose values live in the workspace, and forms made from parameter declarations."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any, TypeVar

import streamlit as st

from embedlab.params import Param, Settings, Value, as_text
from embedlab.runs.workspace.state import chosen_settings
from embedlab.ui.state import session
from embedlab.ui.widgets.text import plain

SettingsT = TypeVar("SettingsT", bound=Settings)

# Links and workspaces store the open tab by its key. These tabs show another title than their key.
TAB_TITLES = {
    "Labels and trimming": "Classes and filters",
    "Surroundings": "Ego network",
    "Fewer labels": "Learning curve",
    "Curves": "ROC and precision-recall",
    "Ways to score a pair": "Edge operators",
}


@dataclass(frozen=True)
class Store:
    """Where controls keep their values, if not among the workspace's choices."""

    values: dict[str, Value]
    on_change: Callable[[], None] = lambda: None

    def set(self, name: str, value: Value) -> None:
        self.values[name] = value
        self.on_change()


def _or_workspace(store: Store | None) -> Store:
    return store or Store(session.current().workspace.choices)


def widget_state(name: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value` and hands what the user sets to `on_change`.

    When `value` has changed by other means, a new key remakes the widget. Writing to its state
    instead is lost if that rerun is cut short, and the browser then reports a wrong value.
    """
    state, memo = st.session_state, f"widget of {name}"
    key, shown = state.get(memo, (name, value))
    key = key if shown == value else f"{key}+"
    state[memo] = key, value

    def changed() -> None:
        nonlocal value
        # A widget that has just left the page can still be reported, with the value that it had.
        if state[key] != value:
            value = state[key]
            state[memo] = key, value
            on_change(value)

    return {"value": value, "key": key, "on_change": changed}


def bind_choice(
    name: str,
    default: Value,
    allowed: Collection[Any] | None = None,
    key: str = "",
    store: Store | None = None,
) -> dict[str, Any]:
    """Arguments that bind a widget to a choice, which then outlasts page changes and reloads."""
    store = _or_workspace(store)
    choices = store.values
    value = choices.get(name, default)
    if isinstance(value, str) != isinstance(default, str) or (allowed is not None and value not in allowed):
        choices.pop(name, None)
    return widget_state(key or name, choices.get(name, default), partial(store.set, name))


def choose(
    label: str,
    name: str,
    titles: Mapping[str, str],
    default: str = "",
    store: Store | None = None,
    **options: Any,
) -> str:
    """One of the keys of `titles`, from a list."""
    binding = bind_choice(name, default or next(iter(titles)), titles, store=store)
    value = binding.pop("value")
    st.selectbox(
        label, list(titles), list(titles).index(value), lambda key: titles.get(key, key), **binding, **options
    )
    return value


def switch(
    label: str,
    name: str,
    titles: Mapping[str, str],
    default: str = "",
    store: Store | None = None,
    **options: Any,
) -> str:
    """One of the keys of `titles`, from a row of buttons."""
    binding = bind_choice(name, default or next(iter(titles)), titles, store=store)
    value = binding.pop("value")
    st.segmented_control(
        label,
        list(titles),
        default=value,
        format_func=titles.__getitem__,
        required=True,
        **binding,
        **options,
    )
    return value


def tabs(name: str, views: Mapping[str, Callable[[], None]], store: Store | None = None) -> None:
    """Tabs of which only the open one is computed."""
    choices, keys = _or_workspace(store).values, {TAB_TITLES.get(key, key): key for key in views}
    stored = next((title for title, key in keys.items() if key == choices.get(name)), next(iter(keys)))
    binding = widget_state(name, stored, lambda title: choices.update({name: keys[title]}))
    for tab, view in zip(
        st.tabs(list(keys), default=binding.pop("value"), **binding), views.values(), strict=True
    ):
        if tab.open:
            with tab:
                view()


def knob(
    name: str,
    declared: Param,
    exact: bool = False,
    explained: bool = True,
    suggestions: Callable[[str], list[str]] = lambda name: [],
    in_view: bool = False,
    store: Store | None = None,
) -> None:
    """The widget for one parameter, with its help beneath it or, if not `explained`, on hover.

    `suggestions` lists values for free text. With `in_view`, choices are radio buttons, not a drop-down.
    """
    label = declared.label
    options: dict[str, Any] = {"help": None if explained else plain(declared.help)}
    default, choices = declared.default, _or_workspace(store).values
    bind = partial(bind_choice, name, default, store=store)
    if not declared.accepts(choices.get(name, default)):
        del choices[name]
    if isinstance(default, bool):
        st.toggle(label, **bind(), **options)
    elif declared.choices and in_view:
        binding = bind(declared.choices)
        st.radio(label, declared.choices, declared.choices.index(binding.pop("value")), **binding)
    elif declared.choices:
        choose(label, name, {choice: choice for choice in declared.choices}, str(default), store, **options)
    elif isinstance(default, str) and (suggested := suggestions(declared.name)):
        titles = {
            text: text or "(automatic)" for text in (default, *suggested, str(choices.get(name, default)))
        }
        choose(label, name, titles, store=store, accept_new_options=not declared.column, **options)
    elif isinstance(default, str):
        st.text_input(label, **bind(), **options)
    elif declared.stops and not exact:
        now = choices.get(name, default)
        stops = sorted({declared.parse(stop) for stop in (*declared.stops, default, now)})
        st.select_slider(label, stops, format_func=as_text, **bind(), **options)
    else:
        number = type(default)
        high = number(min(declared.high, 2**53 - 1))
        options |= bind(key=f"{name}, typed")
        options["format"] = "%d" if number is int else "%g"
        st.number_input(label, number(declared.low), high, **options)
    if explained:
        st.html(f'<p class="param-help">{escape(declared.help)}</p>')


def settings_form(
    kind: type[SettingsT],
    more: Callable[[], None] | None = None,
    suggestions: Callable[[str], list[str]] = lambda name: [],
    store: Store | None = None,
) -> SettingsT:
    """The main parameters in view, and the rest folded away with whatever `more` draws.

    `suggestions` lists values for a parameter that takes free text.
    """
    workspace = session.current().workspace
    exact = bool(workspace.choices.get(f"exact {kind.name}"))
    values = _or_workspace(store).values
    settings = chosen_settings(values, kind)
    for each in settings.main_params():
        knob(f"{kind.name}.{each.name}", each, exact, suggestions=suggestions, store=store)
    fold = st.expander("More settings", key=f"more of {kind.name}", on_change="rerun")
    if fold.open:
        with fold:
            for each in settings.declared.values():
                if not each.main:
                    knob(f"{kind.name}.{each.name}", each, exact, False, suggestions, store=store)
            if more:
                more()
            st.toggle("Type exact values", **bind_choice(f"exact {kind.name}", False))
    return chosen_settings(values, kind)


def settings_popover(kind: type[Settings], names: Collection[str], help: str) -> None:
    """A small button that opens the widgets of these parameters."""
    with st.popover("", icon=":material/tune:", help=help, disabled=not names), st.container(width=280):
        for name in names:
            knob(f"{kind.name}.{name}", kind.params()[name])
