"""Keeps strangers and other web sites out of the dashboard, and the dashboard off the network."""

import ipaddress
from typing import Any

from tornado import web
from tornado.httputil import HTTPServerRequest

from .access import TOKEN_VARIABLE, Access
from .door import Login, Refusal

HEADERS = {
    # Widgets load their code from blobs and Vega compiles expressions, so only the sources are limited.
    "Content-Security-Policy": (
        "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; "
        "form-action 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
}
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host")
_LOCAL_ONLY = (
    "This dashboard serves its own computer only, at 127.0.0.1 or localhost. To put it behind a proxy, "
    f"start it with a token in {TOKEN_VARIABLE}, or with --proxy-authenticates."
)
_FOREIGN = (
    "It came from another web site. If a proxy stands in between, have it pass on the Host header, or set "
    "X-Forwarded-Host."
)


class GuardedApplication(web.Application):
    """Refuses requests before routing, so that no handler, static files included, can forget to."""

    def __init__(self, access: Access, routes: list[Any], **settings: Any) -> None:
        super().__init__(routes, **settings)
        self._access = access

    def find_handler(self, request: HTTPServerRequest, **kwargs: Any) -> Any:
        access = self._access
        if access.is_shared:
            _believe_the_proxy(request)
        elif not _is_local(request):
            return self.get_handler_delegate(request, Refusal, {"reason": _LOCAL_ONLY})
        if _sent_by_another_site(request):
            return self.get_handler_delegate(request, Refusal, {"reason": _FOREIGN})
        if f"{request.path}/" == access.base_url:
            return self.get_handler_delegate(
                request, web.RedirectHandler, {"url": access.base_url, "permanent": False}
            )
        # Some proxies take the base off themselves.
        if request.path.startswith(access.base_url):
            request.path = request.path[len(access.base_url) - 1 :]
        if access.token:
            cookie = request.cookies.get(access.cookie_name)
            known = cookie is not None and access.is_cookie(cookie.value)
            logs_in = request.path == "/" and ("token" in request.arguments or request.method == "POST")
            if logs_in or not known:
                return self.get_handler_delegate(request, Login, {"access": access, "known": known})
        return super().find_handler(request, **kwargs)


def _believe_the_proxy(request: HTTPServerRequest) -> None:
    """Another site can't make a browser send these headers, and nobody gets in by sending them."""
    host, scheme = (
        request.headers.get(f"X-Forwarded-{part}", "").partition(",")[0].strip() for part in ("Host", "Proto")
    )
    if host:
        request.host = request.headers["Host"] = host.lower()
    if scheme.lower() in ("https", "wss"):
        request.protocol = "https"


def _is_local(request: HTTPServerRequest) -> bool:
    """A site whose name has been pointed at 127.0.0.1 reaches our socket, but under its own name."""
    if any(header in request.headers for header in _PROXY_HEADERS):
        return False
    name = request.host_name.removeprefix("[").removesuffix("]")
    try:
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


def _sent_by_another_site(request: HTTPServerRequest) -> bool:
    headers = request.headers
    if "Origin" in headers:
        return headers["Origin"].partition("://")[2].lower() != request.host.lower()
    # A link to the dashboard is fine. An <img> of it is not: each request for the page starts a kernel.
    return headers.get("Sec-Fetch-Site") == "cross-site" and headers.get("Sec-Fetch-Dest") != "document"
