import pytest

from embedlab.errors import EmbedlabError
from embedlab.methods import configure, registry
from embedlab.projection import PROJECTIONS
from embedlab.tasks import TASKS

DECLARING = [*registry().values(), *PROJECTIONS.values(), *TASKS.values()]


def test_text_from_a_command_line_takes_the_declared_type():
    method = configure("node2vec", {"p": "0.5", "dim": "16", "directed": "True", "q": 2})
    assert (method.p, method.dim, method.directed) == (0.5, 16, True)
    assert isinstance(method.q, float)
    assert method.changed() == {"p": 0.5, "dim": 16, "directed": True, "q": 2}


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"dim": "2.5"}, "dim must be a whole number from 2 to 1024, not '2.5'"),
        ({"p": "nan"}, "p must be a number"),
        ({"p": 0}, "p must be a number"),
        ({"dim": True}, "dim must be a whole number"),
        ({"directed": "maybe"}, "directed must be true or false"),
        ({"trainer": "fast"}, "trainer must be one of"),
        ({"walk_lenght": 3}, "Did you mean 'walk_length'"),
    ],
)
def test_a_bad_value_is_named(values, message):
    with pytest.raises(EmbedlabError, match=message):
        configure("node2vec", values)


def test_the_paper_preset_can_be_overruled():
    method = configure("deepwalk", {"walk_length": 7}, preset="paper")
    assert (method.walks, method.walk_length) == (80, 7)


@pytest.mark.parametrize("kind", DECLARING, ids=lambda kind: kind.name)
def test_every_slider_position_is_allowed_and_every_parameter_explained(kind):
    for declared in kind.params().values():
        assert [declared.parse(stop) for stop in declared.stops] == sorted(declared.stops)
        assert declared.help.endswith(".")
