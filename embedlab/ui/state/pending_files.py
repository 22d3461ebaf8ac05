"""Files that are not yet open, and the choices made on how to read them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from embedlab.io import ReadOptions, Upload
from embedlab.io.table_head import NODE_ROLES
from embedlab.params import Value
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.origin_preview import adding
from embedlab.runs.workspace.state import chosen_settings

PASTED_NAME = "pasted.txt"


@dataclass(frozen=True)
class Opening:
    origin: Origin
    is_edit: bool = False
    """Whether it is a new version of the open graph, and not another graph."""


def choice_key(option: str) -> str:
    return f"{ReadOptions.name}.{option}"


@dataclass
class PendingFiles:
    source: Upload | None = None
    tables: tuple[Upload, ...] = ()
    features: Upload | None = None
    amended: Opening | None = None
    """What is open, or failed to open, and is to be read in another way."""
    choices: dict[str, Value] = field(default_factory=dict)
    """What the controls of the reading options show."""

    @property
    def uploads(self) -> list[Upload]:
        return [each for each in (self.source, *self.tables, self.features) if each]

    @property
    def pasted_text(self) -> str:
        return self.source.data.decode() if self.source and self.source.name == PASTED_NAME else ""

    def opening(self, open_origin: Origin) -> Opening | None:
        """What the files would open as, before any choice. Node data alone joins the open graph."""
        if not (self.uploads or self.amended):
            return None
        base = (
            Opening(Origin(self.source))
            if self.source
            else self.amended or Opening(open_origin, is_edit=True)
        )
        return replace(base, origin=adding(base.origin, self.tables, self.features))

    def with_choices(self, origin: Origin) -> Origin:
        """`origin` with the options that the controls show. They start from its own."""
        for name, value in origin.options.items():
            self.choices.setdefault(choice_key(name), value)
        return replace(origin, options=chosen_settings(self.choices, ReadOptions).changed())

    def set_source(self, source: Upload | None) -> None:
        self.source = source
        self.forget_choices()

    def paste(self, text: str) -> None:
        self.set_source(Upload(PASTED_NAME, text.encode()) if text.strip() else None)

    def add_tables(self, tables: Iterable[Upload]) -> None:
        self.tables = tuple({each.name: each for each in (*self.tables, *tables)}.values())

    def remove(self, upload: Upload) -> None:
        if upload is self.source:
            self.set_source(None)
        elif upload is self.features:
            self.features = None
        else:
            self.tables = tuple(each for each in self.tables if each is not upload)
            for option in NODE_ROLES:  # They may name its columns.
                self.choices.pop(choice_key(option), None)
        if not (self.uploads or self.amended):
            self.forget_choices()

    def choose(self, options: Mapping[str, Value]) -> None:
        self.choices.update({choice_key(name): each for name, each in options.items()})

    def reset(self, options: Iterable[str]) -> None:
        """Leave these options to be inferred."""
        self.choose({name: ReadOptions.params()[name].default for name in options})

    def forget_choices(self) -> None:
        self.amended = None
        self.choices.clear()
