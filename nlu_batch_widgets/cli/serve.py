"""`nlu-batch serve`: LUIS's batch testing API, over a workspace's targets."""

import json
import secrets
from pathlib import Path

import click

from .listening import Address, checked_address, listen, supplied_secret, url_of

KEY_VARIABLE = "NLU_BATCH_API_KEY"
USUAL_PORT = 8900


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    callback=checked_address,
    help="The address to listen on.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"The port; 0 takes any free one.  [default: {USUAL_PORT}, or the next free one]",
)
@click.option(
    "--queue",
    default=20,
    show_default=True,
    type=click.IntRange(1),
    help="The most batches that may be waiting or running.",
)
@click.option(
    "--time-limit",
    default=3600,
    show_default=True,
    type=click.IntRange(1, 7 * 24 * 3600),
    help="The seconds that a batch may run before it fails.",
)
@click.option(
    "--disk-limit",
    default=5_000,
    show_default=True,
    type=click.IntRange(1),
    help="The size of the workspace's store, in MB, at which new batches are refused.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the address, and a key that was made, as JSON.")
def serve(folder: Path, host: Address, port: int | None, as_json: bool, **limits: int) -> None:
    """Serve LUIS's batch testing API, for any bot.

    FOLDER is the workspace, by default the current folder. Clients need the key in NLU_BATCH_API_KEY, or
    else one that is made and printed.
    """
    supplied = supplied_secret(KEY_VARIABLE)
    key = supplied or secrets.token_hex(16)
    with listen(str(host), port, USUAL_PORT) as listener:
        from ..server import serving

        folder, url = folder.resolve(), url_of(host, listener.getsockname()[1], "")
        lines = [
            f"The batch API is at {url}",
            f"Clients need the key in {KEY_VARIABLE}." if supplied else f"Until it stops, its key is {key}",
            f"It keeps batches and runs in {folder}.",
            "Press Ctrl-C to stop it.",
        ]
        if not host.is_loopback:
            lines.insert(2, "It speaks plain HTTP: put it behind a proxy with TLS, or the key can be read.")
        greeting = json.dumps({"url": url, "key": None if supplied else key}) if as_json else "\n".join(lines)
        serving.serve(listener, folder, key, on_ready=lambda: click.echo(greeting), **limits)
