"""The JavaScript, styles and Vega that a widget needs, from this package alone: no build step, no network."""

import hashlib
import json
from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")

vega_file: Path | None = None
"""Where a dashboard's kernels keep the bundle, once one of them has made it."""


def styles(folder: str) -> str:
    """Return the shared style sheets, and then those in a folder of `static`."""
    return "\n".join(_texts(folder, "*.css").values())


def script(folder: str) -> str:
    """Return the modules in a folder of `static` as the one module that anywidget takes: `main.js`."""
    linker = (STATIC / "linker.js").read_text(encoding="utf-8")
    # A saved or exported notebook may put this text inside a <script> element.
    listing = json.dumps(_texts(folder, "*.js")).replace("<", "\\u003c")
    version = hashlib.sha256(listing.encode()).hexdigest()
    return f'{linker}\nexport default linkedWidget({listing}, "{folder}/main.js", "{version}");\n'


def _texts(folder: str, pattern: str) -> dict[str, str]:
    paths = [path for name in ("common", folder) for path in sorted((STATIC / name).rglob(pattern))]
    return {path.relative_to(STATIC).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@cache
def vega_bundle() -> bytes:
    """Return Vega, Vega-Lite and Vega-Embed as one module that exports `vegaEmbed`."""
    if vega_file and vega_file.exists():
        return vega_file.read_bytes()
    import altair
    import vl_convert

    version = ".".join(altair.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
    known = version if version in vl_convert.get_vegalite_versions() else None
    return str(vl_convert.javascript_bundle("export { vegaEmbed };", known)).encode()
