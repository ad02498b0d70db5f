"""`nlu-batch app`: the Workbench on a workspace, as a web page."""

import re
import secrets
from pathlib import Path

import click

from .dashboard.access import MOST_TABS, TOKEN_VARIABLE, Access
from .listening import Address, checked_address, listen, supplied_secret, url_of

USUAL_PORT = 8866


def _base_url(context: click.Context, option: click.Parameter, path: str) -> str:
    steps = [step for step in path.split("/") if step]
    if not all(re.fullmatch(r"(?!\.+$)[\w.~@%+-]+", step, re.ASCII) for step in steps):
        raise click.BadParameter(
            f"{path!r} is not a plain path. Give only what follows the host, as in /nlu/."
        )
    return "/".join(["", *steps, ""])


@click.command()
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    callback=checked_address,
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
@click.option(
    "--max-tabs",
    default=MOST_TABS,
    show_default=True,
    type=click.IntRange(1),
    help="The most tabs that may be open at once. Each has a Python process of its own.",
)
def app(
    folder: Path,
    host: Address,
    port: int | None,
    no_browser: bool,
    read_only: bool,
    base_url: str,
    proxy_authenticates: bool,
    max_tabs: int,
) -> None:
    """Open the dashboard: import, edit and run suites, and explore their results.

    FOLDER is the workspace, by default the current folder. A new one starts with the demo.
    """
    supplied = supplied_secret(TOKEN_VARIABLE)
    made = None if supplied or host.is_loopback or proxy_authenticates else secrets.token_urlsafe(24)
    with listen(str(host), port, USUAL_PORT) as listener:
        from .dashboard.opening import opened
        from .dashboard.server import serve

        folder, port = opened(folder, read_only=read_only).folder, listener.getsockname()[1]
        access = Access(supplied or made, proxy_authenticates, base_url, f"nlu-batch-{port}")
        url = url_of(host, port, base_url)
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
            most_tabs=max_tabs,
            on_ready=lambda: click.echo("\n".join(lines)),
            # Others on this computer could read a token on the browser's command line.
            open_url=None if no_browser or access.is_shared else url,
        )
