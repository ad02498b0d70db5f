"""The address, the port and the secret of a command that serves."""

import ipaddress
import os
import socket
from contextlib import suppress

import click

_PORTS_TO_TRY = 20
_SHORTEST_TOKEN = 16

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def checked_address(context: click.Context, option: click.Parameter, host: str) -> Address:
    # No name is looked up: what it stands for is another machine's say.
    number = "127.0.0.1" if host.lower() == "localhost" else host.removeprefix("[").removesuffix("]")
    try:
        return ipaddress.ip_address(number)
    except ValueError:
        raise click.BadParameter(
            f"{host!r} is not an IP address. Use 127.0.0.1 for this computer only, or 0.0.0.0 for any."
        ) from None


def supplied_secret(variable: str) -> str | None:
    """Take a token or a key out of the environment, which kernels and the user's functions inherit."""
    token = os.environ.pop(variable, None)
    if token is None:
        return None
    if len(token := token.strip()) < _SHORTEST_TOKEN:
        raise click.UsageError(
            f"{variable} is too easy to guess. Give it {_SHORTEST_TOKEN} characters or more."
        )
    return token


def url_of(address: Address, port: int, base_url: str) -> str:
    host = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else address
    return f"http://{host}:{port}{base_url}"


def listen(address: str, port: int | None, usual: int) -> socket.socket:
    """Open the port asked for or, with none, the first free one from the usual port up."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    if port is None:
        for candidate in range(usual, usual + _PORTS_TO_TRY):
            with suppress(OSError):
                return socket.create_server((address, candidate), family=family)
    try:
        return socket.create_server((address, port or 0), family=family)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        if port:
            raise click.UsageError(
                f"Port {port} of {address} can't be used ({reason}). "
                "Choose another with --port, or leave it out to get a free one."
            ) from None
        raise click.UsageError(f"{address} can't be used ({reason}). Choose another with --host.") from None
