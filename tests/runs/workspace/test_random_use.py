"""Random sequences of what users do, against a model that uses only networkx and pandas."""

import random
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from embedlab.io import ReadOptions, Upload
from embedlab.io.options import NONE
from embedlab.runs.workspace import autosave
from embedlab.runs.workspace.edits import PASTED, NodeRoles, with_added_edges, with_options
from embedlab.runs.workspace.file_format import read_workspace, workspace_bytes
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.library import Library
from embedlab.runs.workspace.origin_preview import adding
from embedlab.runs.workspace.share_link import Link, can_link
from embedlab.runs.workspace.state import Workspace

STEPS = 30
CATEGORIES = {"a": 2, "b": 3, "c": 3, "d": 4}
GRAPHS = {"karate": nx.karate_club_graph(), "upload": nx.barabasi_albert_graph(60, 3, seed=0)}
GRAPHS["upload"].add_edges_from([(0, 60), (1, 61), (2, 61)])


def table(source, columns):
    draws = {name: np.random.default_rng(ord(name)) for name in columns}
    count = len(GRAPHS[source])
    cells = {
        name: [f"{name}{code}" for code in draws[name].integers(CATEGORIES[name], size=count)]
        for name in columns
    }
    return pd.DataFrame(cells, index=pd.RangeIndex(count, name="id"))


@dataclass(frozen=True)
class Form:
    """What the user has asked for."""

    source: str
    columns: tuple = ()
    label: str = NONE
    listed: tuple = ()
    features: tuple = ()
    min_degree: int = 0
    added: tuple = ()
    """Each file's new node, with its neighbours."""
    earlier: "Form | None" = None
    """What the vectors are extended from."""

    @property
    def core(self):
        graph = nx.Graph(GRAPHS[self.source].edges)
        graph.add_edges_from((node, other) for node, *others in self.added for other in others)
        return nx.k_core(graph, self.min_degree)


@dataclass
class Model:
    versions: list
    place: int = 0
    seed: int = 0
    kept: list = field(default_factory=list)

    @property
    def form(self):
        return self.versions[self.place]

    def edit(self, form):
        if form != self.form:
            self.versions, self.place = [*self.versions[: self.place + 1], form], self.place + 1


class User:
    def __init__(self, seed):
        self.draws, self.library, self.models = random.Random(seed), Library("me"), {}
        self.open()

    @property
    def workspace(self):
        return self.library.load(self.library.entries[self.name])

    @property
    def model(self):
        return self.models[self.name]

    def add(self, workspace, model):
        self.name = self.library.add(workspace).name
        self.models[self.name] = replace(model, kept=list(model.kept))

    def edit(self, origin, form):
        before = self.workspace.origin
        self.library.edit(self.workspace, origin.load(), origin)
        assert (origin == before) == (form == self.model.form)
        self.model.edit(form)

    def open(self):
        source = self.draws.choice(list(GRAPHS))
        text = "from,to\n" + "".join(f"{u},{v}\n" for u, v in GRAPHS[source].edges)
        origin = Origin(
            "karate" if source == "karate" else Upload("edges.csv", text.encode()), options={"label": NONE}
        )
        self.add(Workspace(origin.load(), origin), Model([Form(source)]))

    def add_table(self):
        form = self.model.form
        columns = self.draws.choice([("a", "b"), ("c", "d")])
        if columns[0] not in form.columns:
            file = Upload(f"{columns[0]}.csv", table(form.source, columns).to_csv().encode())
            self.edit(
                adding(self.workspace.origin, (file,), None), replace(form, columns=form.columns + columns)
            )

    def apply_form(self):
        """Changes one control, and leaves the others as the form shows them."""
        graph, origin, form = self.workspace.graph, self.workspace.origin, self.model.form
        roles, filters = NodeRoles.of(graph, origin), {}
        match self.draws.choice(["label", "label", "features", "features", "list", "degree"]):
            case "label":
                label = self.draws.choice([NONE, *form.columns])
                roles = replace(roles, label=label)
                features = tuple(name for name in form.features if name != label)
                form = replace(form, label=label, listed=(), features=features)
            case "features":
                chosen = tuple(name for name in form.columns if self.draws.random() < 0.6)
                roles = replace(roles, features=chosen)
                form = replace(form, features=tuple(name for name in chosen if name != form.label))
            case "list":
                listed = tuple(sorted(self.draws.sample([0, 1, 2, 3, 4, 5, 6, 7], 3)))
                roles = replace(roles, listed=" ".join(map(str, listed)))
                form = replace(form, label=PASTED, listed=listed)
            case "degree":
                filters = {"min_degree": self.draws.choice([0, 2, 3])}
                form = replace(form, **filters)
        form = form if form == self.model.form else replace(form, earlier=None)
        self.edit(with_options(roles.applied_to(graph, origin), filters), form)

    def add_edges(self):
        form = self.model.form
        node, others = 100 + len(form.added), self.draws.sample(range(20), 3)
        file = Upload(f"{node}.csv", ("from,to\n" + "".join(f"{node},{each}\n" for each in others)).encode())
        grown = replace(form, added=(*form.added, (node, *others)), earlier=form)
        self.edit(with_added_edges(self.workspace.origin, file), grown)

    def train_again(self):
        self.edit(replace(self.workspace.origin, extends=None), replace(self.model.form, earlier=None))

    def undo(self):
        if self.model.place:
            self.workspace.return_to(self.workspace.earlier[-1].load(), self.workspace.earlier[-1])
            self.model.place -= 1

    def redo(self):
        if self.model.place + 1 < len(self.model.versions):
            self.workspace.return_to(self.workspace.undone[0].load(), self.workspace.undone[0])
            self.model.place += 1

    def keep_a_run(self):
        self.model.seed = self.workspace.choices["seed"] = self.draws.randrange(1000)
        self.model.kept.append(self.model.seed)
        self.workspace.keep(self.workspace.run)

    def save_and_reopen(self):
        self.add(read_workspace(Upload("work.embedlab", workspace_bytes(self.workspace))), self.model)

    def follow_link(self):
        form = self.model.form
        assert can_link(self.workspace) == (form.source == "karate" and not form.columns and not form.added)
        if can_link(self.workspace):
            self.add(
                Link.read(Link(self.workspace).to_text()).workspace,
                replace(self.model, versions=[form], place=0),
            )

    def switch(self):
        self.name = self.draws.choice(list(self.models))

    def restart(self):
        self.library = Library("me")

    def check(self):
        workspace, model, form = self.workspace, self.model, self.model.form
        graph, roles = workspace.graph, NodeRoles.of(workspace.graph, workspace.origin)
        shown = roles.label, roles.features, roles.listed, ReadOptions.of(workspace.origin.options).min_degree
        assert shown == (form.label, form.features, " ".join(map(str, form.listed)), form.min_degree)
        assert (len(workspace.earlier), len(workspace.origins)) == (model.place, len(model.versions))
        assert (workspace.run.seed, [run.seed for run in workspace.compared or ()]) == (
            model.seed,
            model.kept,
        )
        assert all(run.graph is graph for run in workspace.runs)

        versions = [form]
        while versions[-1].earlier:
            versions.append(versions[-1].earlier)
        for run in workspace.runs:
            assert [set(each.graph.ids.astype(int)) for each in run.lineage] == [
                set(each.core) for each in versions
            ]

        core = form.core
        ids = graph.ids.astype(int).to_numpy()
        assert {frozenset(pair) for pair in ids[graph.pairs].tolist()} == set(map(frozenset, core.edges))
        cells = table(form.source, form.columns).reindex(sorted(core))
        if form.label == NONE:
            assert graph.label is None
        else:
            classes = (
                np.where(cells.index.isin(form.listed), "listed", "other")
                if form.listed
                else cells[form.label].fillna("")
            )
            assert np.array([*graph.labels.classes, ""])[graph.labels.codes].tolist() == list(classes)
        assert form.label not in form.features
        if form.features:
            encoded = pd.get_dummies(table(form.source, form.features)).reindex(
                sorted(core), fill_value=False
            )
            assert np.array_equal(graph.features.toarray(), encoded)
        else:
            assert graph.features is None


ACTIONS = {
    User.open: 1,
    User.add_table: 3,
    User.apply_form: 10,
    User.add_edges: 3,
    User.train_again: 1,
    User.undo: 3,
    User.redo: 2,
    User.keep_a_run: 1,
    User.save_and_reopen: 2,
    User.follow_link: 2,
    User.switch: 2,
    User.restart: 2,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_the_forms_show_what_is_computed_and_the_classes_never_reach_the_features(
    seed, tmp_path, monkeypatch
):
    monkeypatch.setenv("EMBEDLAB_DATA", str(tmp_path / "data"))
    user = User(seed)
    for action in user.draws.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
        action(user)
        user.check()
        user.library.save(user.library.entries[user.name])
    autosave.flush()
