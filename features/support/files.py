"""Open the files that people and publishers hand us."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO, cast

from ranker.features.support import limits
from ranker.features.support.errors import InputError

if TYPE_CHECKING:
    from zipfile import ZipFile

GZIP_SUFFIXES = (".gz", ".bgz")
ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "cp1252",
)  # what Excel, Notepad and PowerShell write
BLOCK = 2**16
BINARY = "is binary data, not text, or joins texts in two encodings. Save it again as UTF-8 text."
MIXED_ENCODINGS = "is cut short, or is not all in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8."


def format_suffix(name: str) -> str:
    """Return ".vcf" for both "a.VCF" and "a.vcf.gz"."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in GZIP_SUFFIXES else path.suffix


def is_hidden(path: PurePath) -> bool:
    """Tell what a file manager would not show, such as the lock file of an open Word document."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


class _Gunzipped(io.RawIOBase):
    """A gzip stream that stops as soon as it proves to be a bomb."""

    def __init__(self, packed: BinaryIO, name: str, limit: int | None) -> None:
        self.packed, self.name, self.limit = packed, name, limit
        self.stream = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.stream.readinto(buffer)
        limits.refuse_bomb(self.name, self.packed.tell(), self.stream.tell())
        if self.limit:
            limits.refuse_over(self.limit, self.stream.tell(), f"Bytes in {self.name}", "Filter it first.")
        return count


@contextmanager
def unpacked(stream: BinaryIO, name: str, *, limit: int | None = None) -> Iterator[BinaryIO]:
    """Unpack a stream if its name says that it is gzipped."""
    if not name.lower().endswith(GZIP_SUFFIXES):
        yield stream
        return
    try:
        yield cast(BinaryIO, io.BufferedReader(_Gunzipped(stream, name, limit), 2**18))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is not a whole gzip file ({error}). Copy or download it again.") from None


class _AsUtf8(io.RawIOBase):
    """A text, recoded a block at a time. Its first line that is not plain ASCII tells its encoding."""

    def __init__(self, stream: BinaryIO, name: str, errors: str) -> None:
        self.stream, self.name, self.errors = stream, name, errors
        self.decoder: codecs.IncrementalDecoder | None = None
        self.ready = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self.ready.readinto(buffer)):
            block = self.stream.read(BLOCK) + self.stream.readline(BLOCK)
            if not self.decoder and (not block.isascii() or b"\0" in block):
                self.decoder = codecs.getincrementaldecoder(self._encoding(block))(self.errors)
            text = self.decoder.decode(block, not block).encode(errors=self.errors) if self.decoder else block
            if b"\0" in text:
                raise InputError(f"{self.name} {BINARY}")
            if not block and not text:
                break
            self.ready = io.BytesIO(text)
        return count

    def _encoding(self, block: bytes) -> str:
        import chardet

        opening = re.findall(rb"(?s)\A[\1-\x7f]*[^\n]*\n?\0?", block)[0]
        found = chardet.detect(opening, max_bytes=len(opening), include_encodings=ENCODINGS)["encoding"]
        if not found:
            raise InputError(f"{self.name} {BINARY}")
        return found


@contextmanager
def decoded(stream: BinaryIO, name: str, *, errors: str = "strict") -> Iterator[TextIO]:
    """Read a stream as text, with any line ends."""
    try:
        yield io.TextIOWrapper(io.BufferedReader(_AsUtf8(stream, name, errors), BLOCK), "utf-8-sig", errors)
    except UnicodeError:
        raise InputError(f"{name} {MIXED_ENCODINGS}") from None


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a plain or gzipped file."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with stream, unpacked(stream, str(path)) as plain:
        yield plain


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a plain or gzipped text file, with any line ends."""
    with open_bytes(path) as stream, decoded(stream, str(path)) as text:
        yield text


@contextmanager
def open_zip(stream: BinaryIO, name: str) -> Iterator["ZipFile"]:
    """Open a zip file or workbook, unless it is a bomb. No member yields more bytes than it declares."""
    import zipfile

    try:
        packed = stream.seek(0, io.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            members = archive.infolist()
            limits.refuse_over(limits.ZIP_MEMBERS, len(members), f"Files in {name}", "Split it.")
            limits.refuse_bomb(name, packed, sum(member.file_size for member in members))
            if any(member.flag_bits & 1 or member.compress_type not in (0, 8) for member in members):
                raise InputError(f"{name} has a password or an unusual compression. Unpack it first.")
            yield archive
    except (zipfile.BadZipFile, EOFError, zlib.error, io.UnsupportedOperation) as error:
        raise InputError(f"{name} is damaged or locked ({error}). Save or copy it again.") from None


def read_whole(stream: Any, name: str, limit: int = limits.DOCUMENT_BYTES) -> Any:
    """Read the rest of a stream of text or bytes."""
    blocks = [stream.read(limits.MEGABYTE)]
    while blocks[-1]:
        limits.refuse_over(limit, (len(blocks) - 1) * limits.MEGABYTE + 1, f"Bytes in {name}", "Split it.")
        blocks.append(stream.read(limits.MEGABYTE))
    return blocks[0][:0].join(blocks)


def read_lines(text: TextIO, name: str) -> Iterator[str]:
    while line := text.readline(limits.DOCUMENT_BYTES):
        if len(line) == limits.DOCUMENT_BYTES:
            raise InputError(f"{name} has a line past the limit of {limits.DOCUMENT_BYTES:,} characters.")
        yield line
