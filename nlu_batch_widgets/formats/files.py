"""Writes a file whole or not at all."""

import os
import shutil
import uuid
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the destination, then rename, so that a failure leaves what was there."""
    destination = Path(path).expanduser().resolve()
    draft = destination.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if destination.is_file():
                shutil.copymode(destination, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
