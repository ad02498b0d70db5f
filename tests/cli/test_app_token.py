"""A read-only dashboard on every address, under a base URL. The tests reach it through loopback."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.cli.hosting import COMMAND, started, with_a_suite

SCRIPT = "/nlu/voila/static/voila.js"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PROXIED = {
    "X-Forwarded-Host": "bots.example.com",
    "X-Forwarded-Proto": "https",
    "Origin": "https://bots.example.com",
}


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory):
    folder = with_a_suite(tmp_path_factory.mktemp("project")).folder
    with started([*COMMAND, folder, "--host", "0.0.0.0", "--base-url", "/nlu/", "--read-only"]) as running:
        yield running


@pytest.fixture(scope="module")
def token(dashboard):
    return dashboard.greeting.partition("?token=")[2].strip()


@pytest.fixture(scope="module")
def cookie(dashboard, token):
    return dashboard.request(f"/nlu/?token={token}").getheader("Set-Cookie").partition(";")[0]


@pytest.fixture(scope="module")
def tab(dashboard, cookie):
    with dashboard.tab(Cookie=cookie, **PROXIED) as opened:
        yield opened


def test_without_the_token_there_is_no_page_kernel_or_file(dashboard, tab, cookie):
    paths = ["", "voila/static/voila.js", "voila/labextensions/anywidget/package.json", "login", "nowhere"]
    paths += [f"api/kernels/{tab.kernel}", f"voila/api/shutdown/{tab.kernel}", "?token=", "?token=%ff"]
    name = cookie.partition("=")[0]

    for headers in ({}, PROXIED, {"Cookie": f"{name}="}, {"Cookie": cookie[:-1]}, {"Cookie": f"{name}=é"}):
        for path in [base + path for base in ("/", "/nlu/") for path in paths]:
            for method in ("GET", "POST"):
                refusal = dashboard.request(path, method, **headers)
                assert (refusal.status, refusal.getheader("Set-Cookie")) == (403, None), path
                assert "This dashboard needs its token" in refusal.text
        with pytest.raises(InvalidStatus, match="403"), dashboard.connect(tab.kernel, **headers):
            pass


def test_the_token_is_swapped_for_a_cookie_and_leaves_the_address(dashboard, token, cookie):
    by_link = dashboard.request(f"/nlu/?token={token}")
    by_form = dashboard.request("/nlu/", "POST", f"token={token}", **FORM)

    for login in (by_link, by_form):
        assert (login.status, login.getheader("Location")) == (303, "/nlu/")
        assert login.getheader("Set-Cookie") == f"{cookie}; HttpOnly; Path=/nlu/; SameSite=Lax"
    assert token not in cookie
    assert dashboard.request(SCRIPT, Cookie=cookie).status == 200


def test_a_wrong_token_is_said_to_be_wrong(dashboard, token):
    refusal = dashboard.request("/nlu/", "POST", f"token={token.swapcase()}", **FORM)

    assert refusal.status == 403
    assert "That token is not right" in refusal.text


def test_behind_https_the_cookie_is_secure(dashboard, token):
    assert dashboard.request(f"/nlu/?token={token}", **PROXIED).getheader("Set-Cookie").endswith("; Secure")


def test_a_proxy_may_keep_the_base_or_take_it_off(dashboard, cookie):
    assert dashboard.request(SCRIPT.removeprefix("/nlu"), Cookie=cookie, **PROXIED).status == 200
    assert dashboard.request("/nlu", Cookie=cookie).getheader("Location") == "/nlu/"


def test_the_cookie_is_of_no_use_to_another_site(dashboard, tab, cookie):
    foreign = PROXIED | {"Cookie": cookie, "Origin": "https://example.com"}

    assert dashboard.request(SCRIPT, **foreign).status == 403
    with pytest.raises(InvalidStatus, match="403"), dashboard.connect(tab.kernel, **foreign):
        pass


def test_read_only_lists_suites_and_changes_none_whatever_the_page_claims(tab):
    tab.send("comm_msg", comm_id=tab.widget, data={"method": "update", "state": {"_hides_controls": False}})

    assert tab.ask("suites.delete", suite=1)["message"] == "This dashboard shows results only."
    assert [suite["name"] for suite in tab.ask("suites.listing")["suites"]] == ["Greetings"]
