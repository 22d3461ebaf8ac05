"""Where embedlab keeps its files."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from embedlab.errors import EmbedlabError

PACKAGE = Path(__file__).resolve().parent
# A wheel carries app.py, pages/ and data/ inside the package; a checkout has them beside it.
APP = PACKAGE / "_app" if (PACKAGE / "_app").is_dir() else PACKAGE.parent
DRAFT = ".embedlab-draft-"
ABANDONED_SECONDS = 24 * 3600


def home() -> Path:
    """The folder of cached runs and downloads."""
    return Path(os.environ.get("EMBEDLAB_HOME") or platformdirs.user_cache_dir("embedlab")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` only once it has been written whole."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=DRAFT) as folder:
            draft = Path(folder) / path.name
            yield draft
            draft.replace(path)
    except OSError as error:
        raise EmbedlabError(f"Cannot write {path}: {error.strerror or error}.") from error


def clear_old_drafts(folder: Path) -> None:
    """Delete what processes left in `folder` when they were killed while writing."""
    with suppress(OSError):
        for draft in folder.glob(f"{DRAFT}*"):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft)
