"""A synthetic bipartite graph with names and times: readers rate books."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from embedlab.datasets.generators import MAX_EDGES, Generator
from embedlab.errors import EmbedlabError
from embedlab.graph import SIDE, SIDE_PREFIXES, Graph
from embedlab.io.edge_records import graph_of_records
from embedlab.params import param

GENRES = {
    "Crime": "Alibi Witness Verdict Motive Suspect Heist Inquest Ransom",
    "Fantasy": "Dragon Wizard Crown Spell Goblin Prophecy Sword Griffin",
    "Romance": "Kiss Wedding Promise Waltz Suitor Embrace Courtship Heart",
    "Science fiction": "Orbit Android Nebula Starship Comet Signal Galaxy Clone",
    "Cookery": "Kitchen Loaf Feast Pantry Supper Spice Stew Pudding",
    "Travel": "Voyage Harbour Caravan Compass Island Railway Road Atlas",
}
ADJECTIVES = "Last Silent Golden Hidden Winter Broken Midnight Distant Scarlet Little Second Forgotten"
FIRST_NAMES = "Ada Ben Chloe Dev Elif Femi Greta Hugo Ines Jun Kofi Lena Mateo Nadia Omar Priya Rosa Sven"
SURNAMES = "Abe Brown Costa Diaz Evans Fischer Gupta Haddad Ito Jones Kim Larsen Moreau Novak Okafor Park"
START, DAYS = np.datetime64("2024-01-01", "us"), 730
MAIN_GENRE_SHARE = 0.7


class Ratings(Generator):
    name = "ratings"
    title = "Book ratings"
    description = "Made-up readers rate made-up books over two years: a bipartite graph with names and times."

    readers: int = param(
        280,
        "How many readers there are.",
        low=10,
        high=2_000_000,
        stops=(100, 280, 1000, 10_000, 50_000),
        main=True,
    )
    books: int = param(
        480,
        f"How many books there are, in {len(GENRES)} genres.",
        low=2 * len(GENRES),
        high=2_000_000,
        stops=(120, 480, 1000, 3000, 10_000),
        main=True,
    )
    degree: int = param(
        20,
        "The mean number of ratings of a reader.",
        low=2,
        high=1000,
        stops=(5, 10, 20, 40),
        main=True,
        title="Mean degree",
    )
    mixing: float = param(
        0.1,
        "The chance that a book is not picked by the reader's two favourite genres.",
        high=1,
        stops=(0, 0.05, 0.1, 0.2, 0.3, 0.5, 1),
        main=True,
        title="Mixing parameter",
    )
    seed: int = param(0, "Another seed draws another graph of the same kind.", stops=tuple(range(10)))

    def build(self) -> Graph:
        if self.readers * self.degree > MAX_EDGES:
            raise EmbedlabError(f"The limit is {MAX_EDGES:,} ratings. Lower readers or degree.")
        if len(GENRES) * self.degree > self.books:
            raise EmbedlabError(
                f"A degree of {self.degree} needs at least {len(GENRES) * self.degree} books."
            )
        random = np.random.default_rng(self.seed)
        tastes = random.integers(len(GENRES), size=(self.readers, 2))
        reader, book = self._choices(tastes, random)
        genres = np.arange(self.books) % len(GENRES)
        is_liked = (tastes[reader] == genres[book, None]).any(axis=1)
        joined = random.uniform(0, 0.8 * DAYS, self.readers)
        seconds = (86_400 * random.uniform(joined[reader], DAYS)).astype("timedelta64[s]")
        records = {
            "source": reader,
            "target": self.readers + book,
            "weight": 1.0 + random.binomial(4, np.where(is_liked, 0.8, 0.4)),
            "time": START + seconds,
        }
        sizes = self.readers, self.books
        ids = [
            f"{side}{row + 1}" for side, size in zip(SIDE_PREFIXES, sizes, strict=True) for row in range(size)
        ]
        columns = {
            "name": [*self._reader_names(random), *self._book_titles(random)],
            SIDE: np.repeat(["reader", "book"], sizes),
            "genre": np.array(list(GENRES))[np.r_[tastes[:, 0], genres]],
        }
        graph = graph_of_records(pd.Index(ids), pd.DataFrame(records), False, self.name)
        nodes = pd.DataFrame(columns, ids).reindex(graph.ids)
        return replace(graph, nodes=nodes, label="genre", name_column="name", report=())

    def _choices(self, tastes: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Distinct pairs of a reader and a book. Some readers are keener, and some books more popular."""
        count, keenness = self.readers * self.degree, random.lognormal(0, 0.5, self.readers)
        codes, readers = np.empty(0, np.int64), np.arange(self.readers)
        while len(codes) < count:  # Every reader draws once, and then repeats are drawn again.
            size = len(readers)
            genre = tastes[readers, (random.random(size) > MAIN_GENRE_SHARE).astype(int)]
            genre = np.where(
                random.random(size) < self.mixing, random.integers(len(GENRES), size=size), genre
            )
            shelf = (self.books - genre - 1) // len(GENRES) + 1
            books = (shelf * random.random(size) ** 2).astype(int) * len(GENRES) + genre
            codes = pd.unique(np.r_[codes, readers * self.books + books])
            readers = random.choice(self.readers, count, p=keenness / keenness.sum())
        return np.divmod(codes[:count], self.books)

    def _reader_names(self, random: np.random.Generator) -> list[str]:
        names = [" ".join(each) for each in product(FIRST_NAMES.split(), SURNAMES.split())]
        return _numbered(random.permutation(names).tolist(), self.readers)

    def _book_titles(self, random: np.random.Generator) -> list[str]:
        shelves = [
            random.permutation([f"The {a} {b}" for a, b in product(ADJECTIVES.split(), nouns.split())])
            for nouns in GENRES.values()
        ]
        return _numbered(np.column_stack(shelves).ravel().tolist(), self.books)


def _numbered(names: list[str], count: int) -> list[str]:
    """`count` distinct names: these, and then these again with a number."""
    rounds = (divmod(row, len(names)) for row in range(count))
    return [f"{names[place]} {again + 1}" if again else names[place] for again, place in rounds]
