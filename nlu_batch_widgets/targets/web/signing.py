"""Signs the JSON Web Tokens that some services take in place of a key."""

import time
from collections.abc import Mapping
from typing import Any

import jwt

from ...errors import TargetError


def signed(claims: Mapping[str, Any], secret: str, *, hours: float) -> str:
    try:
        return jwt.encode({**claims, "exp": int(time.time() + 3_600 * hours)}, secret, "HS256")
    except jwt.InvalidKeyError:
        raise TargetError("The secret must be a shared one, for HS256, not half of a key pair.") from None
