"""`nlu-batch app`: the Workbench on a workspace, as a web page."""

import ipaddress
import os
import re
import secrets
import socket
from contextlib import suppress
from pathlib import Path

import click

from .dashboard.access import TOKEN_VARIABLE, Access

USUAL_PORT = 8866
_PORTS_TO_TRY = 20
_SHORTEST_TOKEN = 16

Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def _address(context: click.Context, option: click.Parameter, host: str) -> Address:
    # No name is looked up: what it stands for is another machine's say.
    number = "127.0.0.1" if host.lower() == "localhost" else host.removeprefix("[").removesuffix("]")
    try:
        return ipaddress.ip_address(number)
    except ValueError:
        raise click.BadParameter(
            f"{host!r} is not an IP address. Use 127.0.0.1 for this computer only, or 0.0.0.0 for any."
        ) from None


def _base_url(context: click.Context, option: click.Parameter, path: str) -> str:
    steps = [step for step in path.split("/") if step]
    if not all(re.fullmatch(r"(?!\.+$)[\w.~@%+-]+", step, re.ASCII) for step in steps):
        raise click.BadParameter(
            f"{path!r} is not a plain path. Give only what follows the host, as in /nlu/."
        )
    return "/".join(["", *steps, ""])


def _supplied_token() -> str | None:
    """Take the token out of the environment, which kernels and the user's functions inherit."""
    token = os.environ.pop(TOKEN_VARIABLE, None)
    if token is None:
        return None
    if len(token := token.strip()) < _SHORTEST_TOKEN:
        raise click.UsageError(
            f"{TOKEN_VARIABLE} is too easy to guess. Give it {_SHORTEST_TOKEN} characters or more."
        )
    return token


def _url(address: Address, port: int, base_url: str) -> str:
    host = "localhost" if address.is_unspecified else f"[{address}]" if address.version == 6 else address
    return f"http://{host}:{port}{base_url}"


def _listen(address: str, port: int | None) -> socket.socket:
    """Open the port asked for or, with none, the first free one from the usual port up."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    if port is None:
        for candidate in range(USUAL_PORT, USUAL_PORT + _PORTS_TO_TRY):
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


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    callback=_address,
    help=f"The address to listen on. Any but loopback needs a token: {TOKEN_VARIABLE}, or one made for you.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port; 0 takes any free one.  [default: {USUAL_PORT}, or the next free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@click.option("--read-only", is_flag=True, help="Show results, and allow nothing else.")
@click.option(
    "--base-url",
    default="/",
    metavar="PATH",
    callback=_base_url,
    help="Its path behind a proxy, such as /nlu/.",
)
@click.option(
    "--proxy-authenticates",
    is_flag=True,
    help="Make no token: a reverse proxy logs visitors in, and nothing else can reach the port.",
)
def app(
    folder: Path,
    host: Address,
    port: int | None,
    no_browser: bool,
    read_only: bool,
    base_url: str,
    proxy_authenticates: bool,
) -> None:
    """Open the dashboard: import, edit and run suites, and explore their results.

    FOLDER is the workspace, by default the current folder. A new one starts with the demo.
    """
    supplied = _supplied_token()
    made = None if supplied or host.is_loopback or proxy_authenticates else secrets.token_urlsafe(24)
    with _listen(str(host), port) as listener:
        from .dashboard.opening import opened
        from .dashboard.server import serve

        folder, port = opened(folder, read_only=read_only).folder, listener.getsockname()[1]
        access = Access(supplied or made, proxy_authenticates, base_url, f"nlu-batch-{port}")
        url = _url(host, port, base_url)
        lines = [f"The dashboard is at {url}{f'?token={made}' if made else ''}"]
        if host.is_unspecified:
            lines.append("From another computer, put this one's name in place of localhost.")
        if supplied:
            lines.append(f"Visitors need the token in {TOKEN_VARIABLE}.")
        elif proxy_authenticates:
            lines.append("It asks for no token: let nothing but the proxy reach this port.")
        lines.append(f"It {'shows the results' if read_only else 'keeps suites and runs'} in {folder}.")
        lines.append("Press Ctrl-C to stop it.")
        serve(
            listener,
            folder,
            access,
            read_only=read_only,
            on_ready=lambda: click.echo("\n".join(lines)),
            # Others on this computer could read a token on the browser's command line.
            open_url=None if no_browser or access.is_shared else url,
        )
