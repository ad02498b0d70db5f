"""What may pass between a visitor and a kernel: the messages of the widgets on the page, and no others."""

import json
import struct
from typing import Any

from jupyter_server.services.kernels.connection.base import (
    deserialize_binary_message,
    deserialize_msg_from_ws_v1,
)
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

_TO_KERNEL = ("comm_msg", "comm_close", "comm_info_request", "kernel_info_request")
# Not what a user's function prints, and no traceback: either might hold a key or a path.
_TO_VISITOR = ("comm_open", "comm_msg", "comm_close", "comm_info_reply", "kernel_info_reply", "status")


class WidgetsOnly(ZMQChannelsWebsocketConnection):
    """Voila's own filter lets a visitor create any widget in the kernel, restart it, and use any channel."""

    def handle_incoming_message(self, incoming_msg: Any) -> None:
        try:
            allowed = self._allows(incoming_msg)
        except (ValueError, LookupError, TypeError, AttributeError, struct.error):
            allowed = False
        if allowed:
            super().handle_incoming_message(incoming_msg)

    def _allows(self, sent: Any) -> bool:
        if self.subprotocol:
            # Jupyter would believe any count of parts, and loop that long.
            if int.from_bytes(sent[:8], "little") > len(sent) // 8:
                return False
            channel, parts = deserialize_msg_from_ws_v1(sent)  # type: ignore[no-untyped-call]
            header, content = json.loads(parts[0]), json.loads(parts[3])
        else:
            message = deserialize_binary_message(sent) if isinstance(sent, bytes) else json.loads(sent)  # type: ignore[no-untyped-call]
            channel, header, content = message["channel"], message["header"], message["content"]
        if channel != "shell" or header.get("subshell_id"):
            return False
        if header["msg_type"] == "comm_open":
            # This is how a page asks which widgets there are.
            return bool(content["target_name"] == "jupyter.widget.control")
        return header["msg_type"] in _TO_KERNEL

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        _, (_signature, header, *_) = self.session.feed_identities(outgoing_msg)
        if self.session.unpack(header)["msg_type"] in _TO_VISITOR:
            super().handle_outgoing_message(stream, outgoing_msg)
