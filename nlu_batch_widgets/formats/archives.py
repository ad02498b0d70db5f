"""Opens zip files, as workbooks and saved runs are, within the limit on unpacked size."""

import io
import zipfile
import zlib

from . import limits
from .source import Source

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def is_zip(source: Source) -> bool:
    return isinstance(source.content, bytes) and source.content.startswith(b"PK\x03\x04")


def opened_zip(source: Source) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.raw))
    except _DAMAGE as error:
        raise _damaged(source, error) from None
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        raise source.error("unpacks to more than the limit of 1 GB. Split it into smaller files.")
    return archive


def member_of(source: Source, archive: zipfile.ZipFile, name: str) -> bytes:
    """Return a member, and never unpack more of it than its header says there is."""
    member = archive.getinfo(name)
    # The library unpacks the other methods whole, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise _damaged(source, f"{name} is packed by a method that we don't read")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _DAMAGE as error:
        raise _damaged(source, error) from None


def _damaged(source: Source, cause: object) -> Exception:
    return source.error(f"is damaged or cut off ({cause}). Copy or save it again.")
