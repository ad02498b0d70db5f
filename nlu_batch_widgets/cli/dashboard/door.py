"""What a visitor meets before being let in: the login, and the refusals."""

from html import escape

from tornado import web

from .access import Access

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>NLU Batch</title>
<link rel="icon" href="data:,">
<style>
  body {{ max-width: 420px; margin: 22vh auto 0; padding: 0 24px; font: 14px/1.45 system-ui, sans-serif;
    background: light-dark(#f4f5f8, #101217); }}
  h1 {{ font-size: 20px; }}
  form {{ display: flex; align-items: center; gap: 8px; }}
  input, button {{ padding: 6px 12px; font: inherit; }}
  input {{ flex: 1; min-width: 0; }}
  [role="alert"] {{ color: light-dark(#b3261e, #ff8a80); }}
</style>
{}
</html>
"""
# With no action, the form is sent to the address that the visitor came to, whatever a proxy made of it.
_LOGIN = """<h1>This dashboard needs its token</h1>
<p>Ask whoever runs it for the token, or for a link that holds it.</p>
<form method="post">
  <label for="token">Token</label>
  <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
  <button>Open</button>
</form>"""
_WRONG_TOKEN = '<p role="alert">That token is not right. A restarted dashboard may have a new one.</p>'
FULL = _PAGE.format(
    "<h1>This dashboard is full</h1><p>It has as many open tabs as it may. Close one that you don't need, "
    "and reload this page. Whoever runs it can allow more with --max-tabs.</p>"
)


class _PlainPage(web.RequestHandler):
    def set_default_headers(self) -> None:
        policy = "default-src data:; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'self'"
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")

    def refuse(self, html: str) -> None:
        self.set_status(403)
        self.finish(_PAGE.format(html))


class Refusal(_PlainPage):
    def initialize(self, reason: str) -> None:
        self._reason = reason

    def prepare(self) -> None:
        self.refuse(f"<h1>This request was refused</h1><p>{escape(self._reason)}</p>")


class Login(_PlainPage):
    """Swaps the token, from the address or the form, for a cookie."""

    def initialize(self, access: Access, known: bool) -> None:
        self._access, self._known = access, known

    def prepare(self) -> None:
        given = self.request.arguments.get("token", [])
        if given and self._access.is_token(given[-1].decode(errors="replace")):
            self.set_cookie(
                self._access.cookie_name,
                self._access.cookie,
                path=self._access.base_url,
                httponly=True,
                # Under Strict, a link from a ticket or a message would ask for the token again.
                samesite="Lax",
                secure=self.request.protocol == "https",
            )
        elif not self._known:
            self.refuse(_LOGIN + (_WRONG_TOKEN if given else ""))
            return
        self.redirect(self._access.base_url, status=303)
