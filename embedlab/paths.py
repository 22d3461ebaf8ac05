"""Where embedlab keeps its files, and how it writes them atomically."""

import os
import secrets
import shutil
import stat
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


def data_folder() -> Path:
    """The folder of autosaved work, which must outlast a cleared cache."""
    return Path(os.environ.get("EMBEDLAB_DATA") or platformdirs.user_data_dir("embedlab")).expanduser()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file, the draft, that atomically replaces `path` once it is written.

    As with writing in place, a symbolic link is followed, and a file keeps its permissions and owner.
    """
    try:
        old = _status(path)
        if old and not stat.S_ISREG(old.st_mode):  # A pipe or a device must stay one.
            yield path
            return
        target = path.resolve()
        with _draft_folder(target.parent) as folder:
            draft = folder / path.name
            if old:
                _create_like(draft, old)
            yield draft
            draft.replace(target)
    except OSError as error:
        raise EmbedlabError(f"Cannot write {path}: {error.strerror or error}.") from error


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    # On Windows, tempfile's folders make their files owner-only, and it retries without end if refused.
    folder = parent / f"{DRAFT}{secrets.token_hex(8)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _create_like(draft: Path, old: os.stat_result) -> None:
    mode = stat.S_IMODE(old.st_mode)
    draft.touch(mode)
    with suppress(OSError):  # Some file systems have no modes, and only root may give a file away.
        draft.chmod(mode)
        if os.name == "posix":
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)


def clear_old_drafts(folder: Path) -> None:
    """Delete what processes left in `folder` when they were killed while writing."""
    with suppress(OSError):
        for draft in folder.glob(f"{DRAFT}*"):
            if time.time() - draft.stat().st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(draft)
