"""Takes in a request's body, within limits of size and time."""

import asyncio
import zlib
from http import HTTPStatus

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError

from .refusals import RefusedError

LARGEST_BYTES = 4 * 1024**2
SECONDS_TO_SEND = 30
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


async def body_of(request: web.BaseRequest) -> bytes:
    encoding = request.headers.get("Content-Encoding", "identity").lower()
    if encoding not in ("identity", "gzip", "deflate"):
        raise RefusedError(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "Send the body plain, or as gzip or deflate.")
    _check_size(request.content_length or 0)
    body = bytearray()
    try:
        async with asyncio.timeout(SECONDS_TO_SEND):
            if (
                request.version == HttpVersion11
                and request.headers.get("Expect", "").lower() == "100-continue"
            ):
                await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            async for chunk in request.content.iter_any():
                body += chunk
                _check_size(len(body))
    except TimeoutError:
        raise RefusedError(
            HTTPStatus.REQUEST_TIMEOUT, f"The body did not arrive within {SECONDS_TO_SEND} s. Send it again."
        ) from None
    except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
        raise RefusedError(HTTPStatus.BAD_REQUEST, "The body was cut short. Send it again.") from None
    return bytes(body) if encoding == "identity" else _unpacked(bytes(body), encoding)


def _unpacked(packed: bytes, encoding: str) -> bytes:
    try:
        body = zlib.decompressobj(_GZIP_OR_ZLIB).decompress(packed, LARGEST_BYTES + 1)
    except zlib.error:
        raise RefusedError(
            HTTPStatus.BAD_REQUEST, f"The body is not {encoding}, though Content-Encoding says so."
        ) from None
    _check_size(len(body))
    return body


def _check_size(size: int) -> None:
    if size > LARGEST_BYTES:
        raise RefusedError(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"The body is over the limit of {LARGEST_BYTES // 1024**2} MB. Send smaller batches.",
        )
