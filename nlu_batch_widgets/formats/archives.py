"""Opens zip files, as workbooks and saved runs are, within the limit on unpacked size."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from . import limits
from .source import Source


@contextmanager
def opened_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    assert isinstance(source.content, bytes)
    try:
        with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
            check_unpacked_size(source, sum(member.file_size for member in archive.infolist()))
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError) as error:
        raise source.error(f"is damaged or cut off ({error}). Copy or save it again.") from None


def is_zip(source: Source) -> bool:
    return isinstance(source.content, bytes) and source.content.startswith(b"PK\x03\x04")


def check_unpacked_size(source: Source, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise source.error("unpacks to more than the limit of 1 GB. Split it into smaller files.")
