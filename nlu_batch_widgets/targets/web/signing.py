"""Signs the JSON Web Tokens that some services take in place of a key."""

import time
from collections.abc import Mapping
from typing import Any

import jwt

from ...errors import TargetError


class Signer:
    def __init__(self, secret: str) -> None:
        self._secret = secret
        try:
            jwt.Key.load(secret, "HS256")
        except jwt.InvalidKeyError:
            raise TargetError("The secret must be a shared one, for HS256, not half of a key pair.") from None

    def signed(self, claims: Mapping[str, Any]) -> str:
        """Return a token for one call. It lasts long enough for clocks that differ, and no longer."""
        expiry = int(time.time()) + 1_800
        return jwt.encode({**claims, "exp": expiry}, jwt.Key.load(self._secret, "HS256"), "HS256")
