"""A parser's process: a line of JSON and the file come in, and JSON goes out.

It and the parsers import nothing of ours, since loading pandas takes longer than reading most files.
"""

import json
import logging
import runpy
import sys


def main() -> None:
    sys.path[:], parser, arguments = json.loads(sys.stdin.buffer.readline())
    logging.disable()
    read = runpy.run_path(parser)["read"]
    try:
        # JSON spells out each repeat of a text, so what would swell in our caller swells here first.
        reply = json.dumps({"found": read(sys.stdin.buffer.read(), *arguments)})
    except BaseException as error:  # noqa: BLE001  On a damaged file, parsers raise all sorts, or panic.
        reply = json.dumps({"failure": type(error).__name__, "cause": str(error)})
    sys.stdout.write(reply)


if __name__ == "__main__":
    main()
