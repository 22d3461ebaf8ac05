"""node2vec: skip-gram on biased second-order random walks."""

from typing import ClassVar

from embedlab.graph import Graph
from embedlab.kernels.walks.random_walks import Walker
from embedlab.methods.base import Guide, Method
from embedlab.methods.walk.base import WalkMethod
from embedlab.methods.walk.deepwalk import DeepWalk
from embedlab.params import param

BIASES = (0.1, 0.25, 0.5, 1, 2, 4, 10)


class Node2Vec(WalkMethod):
    """Skip-gram on second-order random walks, biased by p and q."""

    name = "node2vec"
    title = "node2vec"
    idea = (
        "DeepWalk with a walk that remembers its last step. Two knobs make it stay close to home or "
        "push outward."
    )
    paper = "Grover and Leskovec, node2vec: Scalable Feature Learning for Networks, KDD 2016"
    guide = Guide(
        objective=r"\text{as DeepWalk, with steps weighted } \tfrac{1}{p} \text{ back},\ 1 \text{ "
        r"alongside},\ \tfrac{1}{q} \text{ outward}",
        cost="As DeepWalk; the biased steps add little.",
        strengths="Moves between a local and a wide view of the graph, and includes DeepWalk at p = q = 1.",
        weaknesses="p and q need a search, whose gain is often not significant. Like DeepWalk, it assumes "
        "that linked nodes are alike.",
        uses="Classification, link prediction and communities, when there is time to tune.",
        departures="Biased steps are drawn by rejection, with the paper's probabilities. The paper preset "
        "leaves p and q at 1, where the paper searches for them on each graph. Skip-gram's sampling is "
        "replaced by weights, as for DeepWalk.",
    )
    paper_settings: ClassVar = {"learning_rate": 0.025}

    p: float = param(
        1.0,
        "Below 1, a walk tends to step straight back; above 1, it avoids doing so.",
        title="Return parameter p",
        low=0.001,
        high=1000,
        stops=BIASES,
        main=True,
    )
    q: float = param(
        1.0,
        "Below 1, a walk pushes outward; above 1, it stays among the neighbours of the node it just left.",
        title="In-out parameter q",
        low=0.001,
        high=1000,
        stops=BIASES,
        main=True,
    )

    @property
    def equivalent(self) -> Method:
        if type(self) is Node2Vec and self.p == self.q == 1:
            return DeepWalk.of({name: getattr(self, name) for name in DeepWalk.params()})
        return self

    def walker(self, graph: Graph) -> Walker:
        return Walker.on(self.edges(graph), p=self.p, q=self.q)
