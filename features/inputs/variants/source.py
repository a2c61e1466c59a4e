"""Hand a VCF or BCF to htslib, once it is known to be whole.

htslib is only ever given an open descriptor. It would take a name such as "s3:x.vcf" for an address.
"""

import gzip
import io
import os
import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ranker.features.support import limits
from ranker.features.support.errors import InputError
from ranker.features.support.files import GZIP_SUFFIXES, decoded, format_suffix, read_whole, unpacked

FileOrBytes = Path | bytes

GZIP = b"\x1f\x8b"
BGZF_BLOCK = re.compile(rb"(?s)\x1f\x8b\x08\x04.{6}\x06\x00BC\x02\x00")
BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
OPENING = b"##fileformat=VCF"
TAIL = limits.MEGABYTE
EDITED_BY_HAND = 8 * limits.MEGABYTE  # a smaller text is tidied first, as htslib takes no blank line
AGAIN = "Copy or download it again."


def is_vcf(source: FileOrBytes, name: str) -> bool:
    with open_source(source) as stream:
        start = _start(stream)
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe\r\n ")
    return text.startswith((OPENING, b"##INFO=", b"BCF\2")) or format_suffix(name) in (
        ".vcf",
        ".bcf",
        ".gvcf",
    )


def checked(source: FileOrBytes, name: str) -> FileOrBytes:
    """Refuse a file that is cut short. Return what htslib can read."""
    with open_source(source) as stream:
        start, size = _start(stream), stream.seek(0, io.SEEK_END)
        packing = _read_at(stream, 0, 18)
        if not packing.startswith(GZIP):
            tail = _read_at(stream, size - TAIL, TAIL)
        elif not BGZF_BLOCK.match(packing):
            tail, size = _unpacked_tail(stream, name)
        elif _read_at(stream, size - len(BGZF_END), TAIL) != BGZF_END:
            raise InputError(f"{name} is truncated: it lacks the block that ends a bgzipped file. {AGAIN}")
        elif isinstance(source, bytes):  # which may be anyone's, and a bomb
            tail, size = _unpacked_tail(stream, name)
        else:
            tail, size = _last_blocks(_read_at(stream, size - TAIL // 4, TAIL)), EDITED_BY_HAND
        if start.startswith(b"BCF"):
            return source
        if start.startswith(OPENING) and size >= EDITED_BY_HAND and not tail.endswith((b"\n\n", b"\n\r\n")):
            _refuse_half_line(tail, name)
            return source
        with _plain(stream, name) as plain, decoded(plain, name, errors="replace") as lines:
            text = read_whole(lines, name, limits.UPLOAD_BYTES).encode()
    _refuse_half_line(text[-TAIL:], name)
    text = re.sub(rb"(?m)(?<![\t ])[\t ]++$", b"", text) if re.search(rb"[\t ]\n", text) else text
    text = re.sub(rb"\n\n+", b"\n", text).lstrip()
    return text if text.startswith(OPENING) else OPENING + b"v4.2\n" + text


@contextmanager
def open_vcf(source: FileOrBytes, name: str, samples: Sequence[str] | None = None) -> Iterator[Any]:
    """Open a cyvcf2 reader, whose genotype codes are 0, 1 and 2 for copies and 3 for no call.

    It is lazy: a record's samples are unpacked only when they are asked for.
    """
    try:
        from cyvcf2.cyvcf2 import VCF, set_htslib_log_level
    except ImportError:
        raise InputError(
            f"{name} is a VCF, and reading one needs the package cyvcf2, which is not installed. "
            "It has no build for Windows: run ranker under WSL there, or give a list of genes."
        ) from None
    set_htslib_log_level(0)
    with source.open("rb") if isinstance(source, Path) else _in_memory(source) as file:
        try:
            reader = VCF(file.fileno(), gts012=True, lazy=True, samples=samples)
        except Exception:  # cyvcf2 raises nothing narrower
            raise InputError(
                f"{name} has no readable VCF header. It needs a tab-separated #CHROM line, "
                "with each sample named once. Give the whole file."
            ) from None
        try:
            yield reader
        finally:
            with suppress(OSError):  # of a damaged file, which reading has reported
                reader.close()


def open_source(source: FileOrBytes) -> BinaryIO:
    return io.BytesIO(source) if isinstance(source, bytes) else source.open("rb")


@contextmanager
def _in_memory(data: bytes) -> Iterator[BinaryIO]:
    """Give bytes a descriptor. Neither kind of file ever shows in a folder."""
    linux = hasattr(os, "memfd_create")
    with os.fdopen(os.memfd_create("vcf"), "w+b") if linux else tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file


def _read_at(stream: BinaryIO, offset: int, count: int) -> bytes:
    stream.seek(max(0, offset))
    return stream.read(count)


def _start(stream: BinaryIO) -> bytes:
    start = _read_at(stream, 0, 4096)
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(start, 256)
    return start


def _plain(stream: BinaryIO, name: str) -> AbstractContextManager[BinaryIO]:
    """Unpack a stream by its content, since standard input has no name to tell."""
    packed = _read_at(stream, 0, 2) == GZIP
    stream.seek(0)
    if not packed:
        return nullcontext(stream)
    return unpacked(stream, name if name.lower().endswith(GZIP_SUFFIXES) else f"{name}.gz")


def _unpacked_tail(stream: BinaryIO, name: str) -> tuple[bytes, int]:
    """Unpack a whole stream, to check it. Return its end and its size."""
    tail, size = b"", 0
    with _plain(stream, name) as plain:
        while block := plain.read(TAIL):
            tail, size = (tail + block)[-TAIL:] if len(block) < TAIL else block, size + len(block)
    return tail, size


def _last_blocks(end: bytes) -> bytes:
    for block in BGZF_BLOCK.finditer(end):
        with suppress(OSError, EOFError, zlib.error):  # data may look like a block's start
            return gzip.decompress(end[block.start() :])
    return b""


def _refuse_half_line(tail: bytes, name: str) -> None:
    """An editor may drop the last line end. Anything more that is missing from that line means a cut."""
    earlier, _, last = tail.rpartition(b"\n")
    if not last.strip() or last.startswith(b"#"):
        return
    columns, before = last.split(b"\t"), earlier.rpartition(b"\n")[2].split(b"\t")
    whole = len(columns) == len(before) > 9 and columns[-1].count(b":") == columns[8].count(b":")
    if not (whole and re.fullmatch(rb"([\d.]+[/|][\d.]+)(:.*[^:,])?", columns[-1].strip())):
        raise InputError(f"{name} is truncated: its last line is cut short, or has no line end. {AGAIN}")
