"""Ways to misbehave, for a mock's `interfere`. A fault that returns None lets the mock answer after all."""

import asyncio
import zlib

from aiohttp import web


def always(fault):
    return lambda call: fault


def first(*faults):
    """Misbehave in these ways for the first calls, and then no more."""
    remaining = iter(faults)
    return lambda call: next(remaining, None)


def only(applies, interfere):
    """Misbehave for some calls, such as those to one route."""
    return lambda call: interfere(call) if applies(call) else None


def reply(status=200, body=None, headers=None):
    async def fault(request):
        if isinstance(body, str | bytes | None):
            data = body.encode() if isinstance(body, str) else body
            return web.Response(status=status, body=data, headers=headers)
        return web.json_response(body, status=status, headers=headers)

    return fault


def delay(seconds):
    async def fault(request):
        await asyncio.sleep(seconds)

    return fault


stall = delay(3_600)
broken_json = reply(200, '{"intent": {"na')


def raw(data):
    """Send these bytes in place of a reply, and hang up."""

    async def fault(request):
        request.transport.write(data)
        request.transport.close()
        await stall(request)

    return fault


async def reset(request):
    request.transport.abort()
    await stall(request)


def stream(chunk, *, pause=0.0):
    """Send a reply that never ends."""

    async def fault(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(chunk)
            await asyncio.sleep(pause)

    return fault


def compressed(megabytes):
    """Send a small reply that unpacks to a huge one."""
    packer = zlib.compressobj(1, wbits=31)
    body = b"".join(packer.compress(b" " * 2**20) for _ in range(megabytes)) + packer.flush()
    return reply(200, body, {"Content-Encoding": "gzip"})
