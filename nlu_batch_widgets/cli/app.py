"""`nlu-batch app`: the dashboard, for this computer only."""

import ipaddress
import os
import socket
from contextlib import suppress
from pathlib import Path

import click

USUAL_PORT = 8866
_PORTS_TO_TRY = 20


def _loopback_address(context: click.Context, option: click.Parameter, host: str) -> str:
    # No name is looked up: what it stands for is another machine's say.
    if host.lower() == "localhost":
        return "127.0.0.1"
    with suppress(ValueError):
        address = ipaddress.ip_address(host.removeprefix("[").removesuffix("]"))
        if address.is_loopback:
            return str(address)
    raise click.BadParameter(
        f"{host!r} is not a loopback address. The dashboard has no login, so it serves this computer only: "
        "use 127.0.0.1, ::1 or localhost."
    )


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
    "--host", default="127.0.0.1", show_default=True, callback=_loopback_address, help="A loopback address."
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port; 0 takes any free one.  [default: {USUAL_PORT}, or the next free one]",
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def app(folder: Path, host: str, port: int | None, no_browser: bool) -> None:
    """Open the dashboard: explore the demo, or upload your own files.

    FOLDER is your project's folder, by default the current one. Nothing in it is served or changed.
    """
    os.environ["NLU_BATCH_FOLDER"] = str(folder.resolve())
    with _listen(host, port) as listener:
        from .dashboard.server import serve

        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"

        def announce() -> None:
            click.echo(f"The dashboard is at {url}\nPress Ctrl-C to stop it.")

        serve(listener, on_ready=announce, open_url=None if no_browser else url)
