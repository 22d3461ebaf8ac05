"""A class on one server: visitors move a slider every ten seconds while another embeds a large graph."""

import argparse
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import requests

from benchmarks.harness import print_rows
from embedlab.runs.workspace.graph_origin import Origin
from embedlab.runs.workspace.state import Workspace
from tests.classroom import Student
from tests.server_fixture import APP, serving
from tests.sockets import SocketVisitor

CODE = "class-of-27"
PACE_SECONDS = 10
WINDOWS = ("5", "15", "3", "20", "2", "30")


def admitted(address: str) -> SocketVisitor:
    with requests.Session() as browser:
        browser.trust_env = False
        browser.post(address, {"code": CODE})
        return SocketVisitor(address, browser.cookies.get_dict())


def study(student: Student, first_turn: float, turns: int) -> None:
    for turn in range(turns):
        student.visitor.watch(first_turn + turn * PACE_SECONDS - time.monotonic())
        student.move_a_slider()
    student.visitor.watch(2)


def embed_large(address: str, dataset: str, start: float, end: float) -> list[float]:
    """One map after another until the class ends, each with another setting."""
    time.sleep(start - time.monotonic())
    visitor, marks = admitted(address).open(Workspace(Origin(dataset).load(), Origin(dataset))), [start]
    for shown, following in zip(["", *(f"window={each}" for each in WINDOWS)], WINDOWS, strict=False):
        visitor.sees(f"node2vec · UMAP {shown}", patience=600)
        marks.append(time.monotonic())
        if marks[-1] > end:
            break
        visitor.set_slider("Window size", following)
    return np.diff(marks).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--turns", type=int, default=8, choices=range(1, 13))
    parser.add_argument("--large", default="facebook-pages")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        serving(
            [*APP, "--access-code", CODE], env=os.environ | {"EMBEDLAB_HOME": home, "EMBEDLAB_DATA": home}
        ) as address,
        ThreadPoolExecutor(options.visitors + 1) as pool,
    ):
        students = [Student(admitted(address), number) for number in range(options.visitors)]
        list(pool.map(Student.arrive, students))
        list(pool.map(lambda student: student.visitor.watch(5), students))
        start = time.monotonic() + 1
        large = pool.submit(embed_large, address, options.large, start, start + options.turns * PACE_SECONDS)
        firsts = start + np.random.default_rng(0).uniform(0, PACE_SECONDS, len(students))
        list(pool.map(study, students, firsts, [options.turns] * len(students)))
        large_waits = large.result()
    waits = np.array([student.waits for student in students])
    row = {
        "maps": waits.size,
        **{
            title: f"{np.quantile(waits, share):.2f} s"
            for title, share in (("median", 0.5), ("95%", 0.95), ("slowest", 1))
        },
        "within 5 s": f"{(waits <= 5).mean():.1%}",
        "wrong maps": sum(student.wrong_maps() for student in students),
        f"{options.large}, each map": ", ".join(f"{wait:.0f} s" for wait in large_waits),
    }
    print_rows([row])


if __name__ == "__main__":
    main()
