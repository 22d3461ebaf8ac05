import pytest

from embedlab.figures.style import shortened


@pytest.mark.parametrize("width", range(18, 22))
def test_a_setting_is_never_cut_in_its_value(width):
    assert shortened("node2vec (p=2, q=0.5, dim=8)", width) == "node2vec (p=2, …"
