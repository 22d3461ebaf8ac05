"""DeepWalk: skip-gram on plain random walks."""

from typing import ClassVar

from embedlab.methods.walking import WalkMethod


class DeepWalk(WalkMethod):
    name = "deepwalk"
    title = "DeepWalk"
    idea = (
        "Takes random walks through the graph and reads them as sentences. Nodes that turn up near "
        "each other on walks get similar vectors."
    )
    paper = "Perozzi, Al-Rfou and Skiena, DeepWalk: Online Learning of Social Representations, KDD 2014"
    paper_settings: ClassVar = {"walks": 80, "walk_length": 40, "learning_rate": 0.025}
