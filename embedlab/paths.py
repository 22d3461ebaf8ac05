"""Where embedlab keeps its files."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from embedlab.errors import EmbedlabError

PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/ and data/ inside the package; a checkout has them beside it.
APP = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent


def home() -> Path:
    """The folder of cached runs and downloads."""
    return Path(os.environ.get("EMBEDLAB_HOME") or platformdirs.user_cache_dir("embedlab")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` only once it has been written whole."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
            draft = Path(folder) / path.name
            yield draft
            draft.replace(path)
    except OSError as error:
        raise EmbedlabError(f"Cannot write {path}: {error.strerror or error}.") from error
