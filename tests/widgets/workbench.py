"""Talks to a Workbench as its page does, with no browser."""

import json
import queue

import nlu_batch_widgets as nbw


class RefusedError(Exception):
    """The sentence that the page would show."""


class Visitor:
    def __init__(self, workspace, **options):
        self.workbench = nbw.Workbench(workspace, **options)
        self.progress = []
        self._replies = queue.Queue()
        self.workbench.send = lambda reply, buffers=(): self._replies.put((reply, buffers))

    def ask(self, action, *, buffers=(), **arguments):
        """Return what the action returns; for a file, its name and bytes."""
        request = {"id": "1", "action": action, "arguments": arguments}
        self.workbench._handle_custom_msg(request, [memoryview(buffer) for buffer in buffers])
        while "progress" in (sent := self._replies.get(timeout=120))[0]:
            self.progress.append(sent[0]["progress"]["label"])
        reply, parts = sent
        if "failure" in reply:
            failure = json.loads(reply["failure"])
            raise RefusedError("\n".join([failure["message"], *failure["problems"]]))
        value = json.loads(reply["json"])
        return (value["name"], parts[0]) if parts else value
