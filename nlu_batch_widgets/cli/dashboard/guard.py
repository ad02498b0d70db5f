"""Keeps other web sites out of the dashboard, and the dashboard off the network."""

import ipaddress
from typing import Any
from urllib.parse import urlsplit

from tornado import web
from tornado.httputil import HTTPServerRequest

# Widgets load their code from blobs and Vega compiles expressions, so only the sources are limited.
CONTENT_SECURITY_POLICY = (
    "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; form-action 'none'; frame-ancestors 'self'"
)


class LoopbackApplication(web.Application):
    """Refuses foreign requests before routing, so that no handler, static files included, can forget to."""

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        if _names_loopback(request) and not _sent_by_another_site(request):
            return super().find_handler(request, **kwargs)
        return self.get_handler_delegate(request, web.ErrorHandler, {"status_code": 403})


def _names_loopback(request: HTTPServerRequest) -> bool:
    """A site whose name has been pointed at 127.0.0.1 reaches our socket, but under its own name."""
    name = request.host_name.removeprefix("[").removesuffix("]")
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _sent_by_another_site(request: HTTPServerRequest) -> bool:
    headers = request.headers
    if "Origin" in headers:
        return urlsplit(headers["Origin"]).netloc.lower() != request.host.lower()
    # A link to the dashboard is fine. An <img> of it is not: each request for the page starts a kernel.
    return headers.get("Sec-Fetch-Site") == "cross-site" and headers.get("Sec-Fetch-Dest") != "document"
