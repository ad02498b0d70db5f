"""Who may use a dashboard, and under which path."""

import hashlib
import hmac
from dataclasses import dataclass, field

TOKEN_VARIABLE = "NLU_BATCH_TOKEN"
MOST_TABS = 20


@dataclass(frozen=True)
class Access:
    token: str | None = field(default=None, repr=False)
    proxy_authenticates: bool = False
    base_url: str = "/"
    cookie_name: str = "nlu-batch"
    """A host's ports share their cookies, so each server needs a name of its own."""

    @property
    def is_shared(self) -> bool:
        """Whether something other than being on this computer decides who gets in."""
        return bool(self.token or self.proxy_authenticates)

    @property
    def cookie(self) -> str:
        """It does not give the token away, and stays good across restarts for as long as the token does."""
        return _digest(self.token or "")

    def is_token(self, given: str) -> bool:
        return self.is_cookie(_digest(given.strip()))

    def is_cookie(self, given: str) -> bool:
        return bool(self.token) and hmac.compare_digest(_digest(given), _digest(self.cookie))


def _digest(text: str) -> str:
    """Digests all have one length, so comparing them takes one time."""
    return hmac.new(b"nlu-batch", text.encode(errors="backslashreplace"), hashlib.sha256).hexdigest()
