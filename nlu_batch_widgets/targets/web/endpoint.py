"""Where a service is, and how to treat it."""

import base64
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from ...errors import TargetError
from ..secrets import Secrets, looks_secret
from .failures import Diagnosis, Refusal


class Endpoint:
    def __init__(
        self,
        label: str,
        url: URL,
        *,
        headers: Mapping[str, str] | None = None,
        secrets: Iterable[str | None] = (),
        diagnose: Callable[[Refusal], Diagnosis | None] | None = None,
        safe_to_retry: bool = True,
    ) -> None:
        """Describe a service. `url` and `headers` may hold secrets; `place` is the address fit to show.

        Args:
            label: What messages call the service.
            diagnose: Explains the refusals that mean something special for this service.
            safe_to_retry: Whether a call that may have reached the service can be sent again.
        """
        self.label, self.url, self.headers = label, url, dict(headers or {})
        self.diagnose, self.safe_to_retry = diagnose, safe_to_retry
        self.follows_redirects = True
        self.proxy = _proxy_for(url)
        if (url.user or url.password) and "authorization" in map(str.lower, self.headers):
            raise TargetError("url has a user and password, and a key is set too. Keep one of them.")
        # Azure Functions call their key `code`.
        named = [
            value
            for name, value in url.query.items()
            if looks_secret("key" if name == "code" else name, value)
        ]
        self.secrets = Secrets(filter(None, [*secrets, *named, *_passwords(url), *_passwords(self.proxy)]))
        self.place = self.shown(url)

    def for_turns(self, *, safe_to_retry: bool) -> "Endpoint":
        """Return this as an agent's endpoint. Following a redirect would send a turn again, too."""
        agent = copy(self)
        agent.safe_to_retry = agent.follows_redirects = safe_to_retry
        return agent

    def hiding(self, secret: str) -> "Endpoint":
        wary = copy(self)
        wary.secrets = self.secrets.including(secret)
        return wary

    def shown(self, url: URL) -> str:
        return self.secrets.hide(str(url.with_user(None).with_query(None).with_fragment(None)))


def _passwords(url: URL | None) -> list[str]:
    if url is None or not (url.user or url.password):
        return []
    pair = f"{url.user or ''}:{url.password or ''}"
    return [url.password or url.user or "", base64.b64encode(pair.encode("latin-1", "replace")).decode()]


def _proxy_for(url: URL) -> URL | None:
    """Read the environment once. aiohttp would do so for every call, on a thread."""
    proxy, host = getproxies().get(url.scheme), url.host or ""
    if not proxy or _is_this_machine(host) or proxy_bypass(f"{host}:{url.port}"):
        return None
    try:
        return URL(proxy if "://" in proxy else f"http://{proxy}")
    except ValueError:
        raise TargetError(f"{url.scheme.upper()}_PROXY is not an address. Correct it, or unset it.") from None


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
