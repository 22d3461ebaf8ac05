import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from starlette.requests import Request

from embedlab.figures.maps.packing import Packed
from embedlab.ui.server.shared_arrays import array_response, shared


def get(digest, query=""):
    scope = {"type": "http", "path_params": {"digest": digest}, "query_string": query.encode()}
    with ThreadPoolExecutor(1) as other:  # Playwright may hold this thread's event loop.
        return other.submit(asyncio.run, array_response(Request(scope))).result()


def test_an_array_is_served_whole_or_in_part_until_the_last_tab_lets_go_of_it():
    first, second = [], []
    digest, _ = (shared(Packed.of(np.arange(5000), "i4"), held)["digest"] for held in (first, second))
    first.clear()
    assert np.frombuffer(get(digest).body, "<i4").tolist() == list(range(5000))
    assert np.frombuffer(get(digest, "start=7&stop=9").body, "<i4").tolist() == [7, 8]
    assert get(digest, "start=x").status_code == 400
    second.clear()
    assert get(digest).status_code == 404
