"""Paths and uploads as named bytes: decompression within a size limit, and text decoding."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import IO, Any

import chardet
import numpy as np

from embedlab.errors import EmbedlabError
from embedlab.hashing import digest
from embedlab.progress import SILENT, Cancelled, Progress

MAX_BYTES = 2**30
MAX_MEMBERS = 1000
MAX_LAYERS = 3

_CHUNK = 2**22
_UNPACKING_SHARE = 0.1
_ASCII_LINES = re.compile(rb"[\r\n][\t-~]*[\r\n]")
# ASCII ids can look like the first two, and a few Western names like the third. chardet takes no priors.
_NEVER_DETECTED = ("utf-7", "hz", "cp1257")
_CONTROL = re.compile(rb"[\x00-\x08]")
_DOS_END_OF_FILE = b"\x1a"
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\.[^/.])")
_DOCUMENT = re.compile(r"(^|/)(readme|licen[cs]e|meta\.)|\.(md|pdf|html?|png|bib)$", re.I)


@dataclass(frozen=True)
class Upload:
    """A file that exists only in memory. Its name is a hint at the format, never a path."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def fingerprint(self) -> str:
        return digest(np.frombuffer(self.data, np.uint8))


Source = str | PathLike[str] | Upload


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)
    encoding: str = ""
    """The one that the user named, if any."""
    progress: Progress = field(default=SILENT, repr=False, compare=False)
    """Where its reader reports, and is cancelled."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stream(self) -> BytesIO:
        return BytesIO(self.data)

    @cached_property
    def parts(self) -> list[str]:
        """The names inside, if this is a zip file."""
        return zipfile.ZipFile(self.stream).namelist() if self.data.startswith(b"PK\x03\x04") else []

    @property
    def is_workbook(self) -> bool:
        return "xl/workbook.xml" in self.parts

    @property
    def is_npz(self) -> bool:
        return bool(self.parts) and all(name.endswith(".npy") for name in self.parts)

    @property
    def is_parquet(self) -> bool:
        return self.data.startswith(b"PAR1\x15")

    @cached_property
    def text_encoding(self) -> str | None:
        """None if the file is not text."""
        if self.encoding:
            return self.encoding
        # chardet scores only the first 16 KB, and lines of ASCII say nothing of the others' encoding.
        data = self.data[:_CHUNK] if self.data.isascii() else self.data
        evidence = _ASCII_LINES.sub(b"\n", data).rstrip(_DOS_END_OF_FILE)
        return chardet.detect(
            evidence,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=len(evidence) + 1,
            exclude_encodings=_NEVER_DETECTED,
        )["encoding"]

    @property
    def notes(self) -> tuple[str, ...]:
        """For the report of whoever reads the text. ASCII needs none: no name can come out garbled."""
        if self.text_encoding in (None, "ascii"):
            return ()
        return (f"Decoded {self.name} as {self.text_encoding} (--encoding).",)

    @cached_property
    def utf8(self) -> bytes:
        """The text as UTF-8, with no byte-order mark and every line ending as a line feed."""
        if self.text_encoding is None:
            raise self._not_text(self.data)
        try:
            is_ascii = self.text_encoding == "ascii" and self.data.isascii()
            data = self.data if is_ascii else self.data.decode(self.text_encoding).lstrip("\ufeff").encode()
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise EmbedlabError(
                f"Line {line} of {self.name} is not {self.text_encoding} text. Name the encoding that it "
                "was saved in (--encoding)."
            ) from error
        if _CONTROL.search(data, 0, 65536):
            raise self._not_text(data)
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return data.rstrip(_DOS_END_OF_FILE)

    @property
    def text(self) -> str:
        return self.utf8.decode()

    def _not_text(self, data: bytes) -> EmbedlabError:
        control = _CONTROL.search(data)
        line = data.count(b"\n", 0, control.start()) + 1 if control else 0
        cause = f": line {line} has a control character" if line else ""
        return EmbedlabError(
            f"{self.name} is neither text nor in a format that embedlab reads{cause}. Save it as CSV, "
            "xlsx or GraphML or, if it is text, name its encoding (--encoding)."
        )


@dataclass(frozen=True)
class Contents:
    """What a source unpacks to."""

    files: list[File]
    skipped: list[str]
    """The members that are empty, or are documents such as a licence."""
    is_archive: bool


@contextmanager
def parsing(name: str, kind: str = "") -> Iterator[None]:
    """Turn any error of a parser into an `EmbedlabError`. Libraries have no common exception class."""
    try:
        yield
    except (EmbedlabError, Cancelled):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__
        if isinstance(error, KeyError):
            cause = f"{cause} is missing"
        what = f"{name} as {kind}" if kind else name
        raise EmbedlabError(
            f"Cannot read {what}: {cause}. If it is damaged or cut short, export or download it again."
        ) from error


def open_files(
    source: Source, encoding: str = "", head: int | None = None, progress: Progress = SILENT
) -> list[File]:
    """The file, or those that it unpacks to. With `head`, a long table may be cut to that many bytes."""
    return open_contents(source, encoding, head, progress).files


def open_contents(
    source: Source,
    encoding: str = "",
    head: int | None = None,
    progress: Progress = SILENT,
    can_be_cut: Callable[[File], bool] = lambda start: b"\0" not in start.data,
) -> Contents:
    """`can_be_cut` says of a file's start whether its first lines can be read alone."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise EmbedlabError(f"There is no encoding '{encoding}'. Try utf-8, cp1252 or shift_jis.") from None
    unpacker = _Unpacker(encoding, head, progress, can_be_cut)
    if isinstance(source, Upload):
        return unpacker.unpack(source.name, BytesIO(source.data), len(source.data))
    if not isinstance(source, str | PathLike):
        raise EmbedlabError(f"Expected the path of a file, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    try:
        with path.open("rb") as opened:
            _check_size(path.name, size := path.stat().st_size)
            return unpacker.unpack(path.name, opened, size)
    except OSError as error:
        raise EmbedlabError(f"Cannot open {path}: {error.strerror}. Check the path of the file.") from error


def first_lines(data: bytes, size: int) -> bytes:
    """The whole lines among the first `size` bytes."""
    if len(data) <= size:
        return data
    return data[: max(data.rfind(b"\n", 0, size), data.rfind(b"\r", 0, size)) + 1] or data[:size]


@dataclass
class _Unpacker:
    encoding: str
    head: int | None
    progress: Progress
    can_be_cut: Callable[[File], bool]
    packed_size: int = 0
    bytes_read: int = 0
    skipped: list[str] = field(default_factory=list)
    is_archive: bool = False

    def unpack(self, name: str, stream: IO[bytes], size: int) -> Contents:
        self.packed_size = size
        found, total = [], 0
        with parsing(name):
            for path, data in self._contents(name, stream, MAX_LAYERS):
                total += len(data)
                _check_size(name, total)
                if data and not data.isspace():
                    found.append((PurePosixPath(path), data))
                else:
                    self.skipped.append(path)
        if not found:
            raise EmbedlabError(f"{name} is empty. Choose a file with data in it.")
        uses, reading = Counter(path.name for path, _ in found), self.progress.part(_UNPACKING_SHARE, 1)
        # A member keeps its folder only where another has the same name.
        files = [
            File(path.name if uses[path.name] == 1 else str(path), data, self.encoding, reading)
            for path, data in found
        ]
        return Contents(files, self.skipped, self.is_archive)

    def _contents(self, name: str, stream: IO[bytes], layers: int) -> Iterator[tuple[str, bytes]]:
        if layers < 0:
            raise EmbedlabError(f"{name} is packed more than {MAX_LAYERS} times over. Unpack it first.")
        start = stream.read(2**16)
        stream.seek(0)
        for magic, opener in _STREAMS.items():
            if re.match(magic, start):
                inner = re.sub(r"\.(gz|bz2|xz)$", "", name, flags=re.I)
                yield from self._contents(inner, opener(stream), layers - 1)
                return
        if self.head and self.can_be_cut(File(name, start, self.encoding)):
            yield name, first_lines(stream.read(self.head + 1), self.head)
            return
        file = File(name, self._read_within_limit(name, stream))
        if not (members := _members(file)):
            yield name, file.data
        for inner, member in members:
            self.is_archive = True
            if _SYSTEM_FILE.search(inner):
                continue
            if _DOCUMENT.search(inner):
                self.skipped.append(inner)
            else:
                yield from self._contents(inner, member, layers - 1)

    def _read_within_limit(self, name: str, stream: IO[bytes]) -> bytes:
        whole = BytesIO()
        while chunk := stream.read(_CHUNK):
            whole.write(chunk)
            _check_size(name, whole.tell())
            self.bytes_read += len(chunk)
            # The unpacked size is unknown until the end, so the fraction only approaches 1.
            fraction = self.bytes_read / (self.bytes_read + self.packed_size)
            self.progress.update(_UNPACKING_SHARE * fraction, f"Opening {name}")
        return whole.getvalue()


def _members(file: File) -> list[tuple[str, IO[bytes]]]:
    """The files of an archive. Workbooks and npz files are held to the limit, but stay whole."""
    members: list[tuple[str, Any]] = []
    if file.parts:
        archive = zipfile.ZipFile(file.stream)
        _check_size(file.name, sum(each.file_size for each in archive.infolist()))
        if file.is_workbook or file.is_npz:
            return []
        if {"mimetype", "[Content_Types].xml"} & set(file.parts):
            raise EmbedlabError(f"{file.name} is an office document, but not xlsx. Save it as xlsx or CSV.")
        members = [(name, archive.open(name)) for name in file.parts[: MAX_MEMBERS + 1] if name[-1] != "/"]
    elif file.data[257:262] == b"ustar" and b"\0" in file.data[:257]:
        tar = tarfile.TarFile(fileobj=file.stream)
        members = [(each.name, tar.extractfile(each)) for each in tar if each.isfile()]
    if len(members) > MAX_MEMBERS:
        raise EmbedlabError(f"{file.name} holds over {MAX_MEMBERS:,} files. Unpack it and open one of them.")
    return members


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise EmbedlabError(
            f"{name} holds more than {MAX_BYTES / 2**20:,.0f} MB once unpacked, which is the limit. "
            "Keep fewer edges or columns, or save it as Parquet."
        )
