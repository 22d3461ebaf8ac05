"""The Python code and the shell command that reproduce a run."""

from embedlab.io.flags import command_line
from embedlab.params import as_text
from embedlab.runs.run import Run
from embedlab.runs.workspace.graph_origin import Origin, keywords


def python_for(run: Run, origin: Origin) -> str:
    if run.growth:
        return (
            'import embedlab as el\n\nwork = el.load_workspace("work.embedlab")  # Save it under this name.\n'
            f"graph, embedding = work.graph, work.embeddings[{run.title!r}]"
        )
    call = f"el.embed(graph, {run.method.name!r}{keywords(run.method.changed())}, seed={run.seed})"
    return f"import embedlab as el\n\n{origin.python()}\nembedding = {call}"


def command_for(run: Run, origin: Origin) -> str | None:
    if (graph := origin.arguments()) is None:
        return None
    options = ["-m", run.method.name]
    for name, value in run.method.changed().items():
        options += ["--set", f"{name}={as_text(value)}"]
    options += ["--seed", str(run.seed), "-o", "vectors.csv"]
    return f"embedlab embed {graph} {command_line(options)}"
