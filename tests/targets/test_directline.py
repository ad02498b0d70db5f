import itertools

import pandas as pd
import pytest
from aiohttp import web

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import DirectLine
from tests.mocks import DirectLineMock, faults
from tests.targets.live import questions, talk

URL = "http://127.0.0.1:1"
POLICY = {"name": "Policy.pdf", "text": "Refunds take five days."}
CITED = {
    "text": "Five days\u200b[1]\u200b [2][1], see [the form][2] and row [7].\n\n"
    '[1]: cite:1 "Policy"\n[2]: https://example.com/form "Form"',
    "entities": [{"type": "https://schema.org/Message", "citation": [{"position": 1, "appearance": POLICY}]}],
}


def replying(*activities, **options):
    return DirectLineMock(lambda said: list(activities), **options)


def is_poll(call):
    return call.method == "GET" and call.url.path.endswith("/activities")


def test_copilot_studio_is_reached_in_its_own_region_with_a_token_for_each_conversation():
    with DirectLineMock() as region, DirectLineMock(region=region) as issuer:
        address = f"{issuer.url}{issuer.TOKEN_PATH}?api-version=2022-03-01-preview"
        agent = DirectLine(token_endpoint=address, token="alices-own-token", quiet=0.02, poll=0.01)

        run = nbw.run_suite(questions(["a", "b"], "c"), agent)

    assert run.predictions["response"].tolist() == ["a", "a + b", "c"]
    assert sorted(call.url.name for call in issuer.calls) == ["regionalchannelsettings", "token", "token"]
    sent_to = {call.url.name for call in issuer.calls + region.calls if "alices" in str(call.headers)}
    assert sent_to == {"token"}


def test_a_reply_is_gathered_over_pages_and_pauses_and_the_quiet_is_not_timed():
    mock = replying("One.", "Two.", "Three.", 0.1, "Four.")

    said = talk(mock, quiet=0.4, start_event="")

    assert said["response"][0] == "One.\n\nTwo.\n\nThree.\n\nFour."
    [turn] = (call for call in mock.calls if b'"from"' in call.body)
    assert said["latency"][0] < mock.calls[-1].time - turn.time


@pytest.mark.parametrize("greeting", [[{"text": "Welcome!", "replyToId": None}] * 3, [0.2, "Welcome!"]])
def test_the_greeting_is_not_the_answer_however_late_it_comes(greeting):
    assert talk(replying(0.3, "Yes.", greeting=greeting))["response"][0] == "Yes."


def test_citations_leave_the_text_and_become_sources():
    said = talk(replying(CITED))

    assert said["response"][0] == "Five days, see the form and row [7]."
    assert list(said["sources"][0]) == ["Refunds take five days."]
    assert said["capabilities"][0] is None


def test_plan_events_name_the_topics_and_tools():
    tools = [{"schemaName": "cr.action.GetOrder", "displayName": "Look up an order"}]
    events = [
        {"valueType": "DynamicPlanReceived", "value": {"toolDefinitions": tools}},
        {"name": "DynamicPlanStepTriggered", "value": {"taskDialogId": "cr.topic.Refund"}},
        {"valueType": "DynamicPlanStepTriggered", "value": {"taskDialogId": "cr.action.GetOrder"}},
    ]

    said = talk(replying(*[event | {"type": "event"} for event in events], CITED))

    assert list(said["capabilities"][0]) == [
        *("Refund", "cr.topic.Refund"),
        *("Look up an order", "GetOrder", "cr.action.GetOrder"),
        "Policy.pdf",
    ]


def test_a_card_is_read_without_its_buttons():
    body = [
        {"type": "Container", "items": [{"type": "TextBlock", "text": "Your order"}]},
        {"type": "TextBlock", "text": "Hidden", "isVisible": False},
        {"type": "FactSet", "facts": [{"title": "Total:", "value": "€5"}]},
        {"type": "RichTextBlock", "inlines": ["Ships ", {"type": "TextRun", "text": "today"}]},
    ]
    card = {"body": body, "actions": [{"type": "Action.Submit", "title": "Cancel"}]}
    attachments = [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}]

    said = talk(replying({"attachments": attachments}, {"attachments": [{"contentType": "image/png"}]}))

    assert said["response"][0] == "Your order\nTotal: €5\nShips today\n\n[image/png]"


@pytest.mark.parametrize(
    ("activities", "words"),
    [
        ([], "no reply within 0.5 s"),
        ([{"type": "event", "name": "thinking"}, " "], "no reply within 0.5 s"),
        (["More.", 0.05] * 100, "still sending"),
        ([{"type": "endOfConversation"}], "ended the conversation with no reply"),
    ],
)
def test_silence_and_endless_talk_are_errors(activities, words):
    mock = replying(*activities, greeting=None)

    assert words in talk(mock, timeout=0.5, quiet=0.25)["error"][0]
    assert mock.turns == ["hi"]


def test_no_turn_follows_the_end_of_a_conversation():
    mock = replying("Bye.", {"type": "endOfConversation"})

    said = talk(mock, questions(["a", "b"]))

    assert said["response"][0] == "Bye." and "had ended" in said["error"][1]
    assert mock.turns == ["a"]


def test_a_token_is_refreshed_before_it_runs_out():
    assert talk(replying(2.1, "Late.", expires_in=2), poll=0.1)["response"][0] == "Late."


@pytest.mark.parametrize("route", ["generate", "conversations", "activities"])
def test_a_failure_before_the_turn_is_retried(route):
    mock = DirectLineMock(
        interfere=faults.only(lambda call: call.url.name == route, faults.first(faults.reply(502)))
    )

    assert talk(mock)["response"][0] == "hi"


@pytest.mark.parametrize("status", [429, 500])
@pytest.mark.parametrize("failures", [1, 2])
def test_a_look_for_the_reply_is_retried_without_sending_the_turn_again(status, failures):
    failing = faults.first(*[faults.reply(status)] * failures)
    mock = DirectLineMock(interfere=faults.only(lambda call: is_poll(call) and mock.turns, failing))

    said = talk(mock, retries=1)

    assert pd.isna(said["error"][0]) == (failures == 1)
    assert mock.turns == ["hi"]


def test_tokens_are_secrets_too():
    mock = DirectLineMock(lambda said: f"{mock.SECRET} {' '.join(mock.tokens)}")
    broken = DirectLineMock(interfere=faults.always(faults.reply(200, '{"token": "brand-new-token", "exp')))

    assert talk(mock)["response"][0] == "[hidden] [hidden]"
    assert "brand-new" not in talk(broken, retries=0)["error"][0]


def test_a_wrong_secret_says_what_to_check():
    assert "Check the secret" in talk(DirectLineMock(), secret="not-the-secret")["error"][0]


def test_a_profiles_variables_go_with_the_start_event_and_each_turn():
    mock = DirectLineMock()

    talk(mock, variables={"region": "north"})

    event, turn = (call.json for call in mock.calls if b'"from"' in call.body)
    assert event["value"] == turn["channelData"] == {"region": "north"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "either token_endpoint"),
        ({"secret": "s", "token_endpoint": URL}, "either token_endpoint"),
        ({"secret": "s", "token": "t"}, "leave it out"),
        ({"token_endpoint": "token"}, "token_endpoint must be a whole"),
        ({"secret": "s", "quiet": 0}, "quiet must be a number of seconds"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(nbw.TargetError, match=words):
        DirectLine(URL, **settings)


@pytest.mark.parametrize("size", [1, 100_000], ids=["many", "long"])
def test_an_agent_that_never_stops_talking_is_cut_off(size):
    numbers = itertools.count()

    async def more(request):
        page = [{"type": "message", "id": str(next(numbers)), "text": "a" * size} for _ in range(50)]
        return web.json_response({"activities": page})

    mock = DirectLineMock(interfere=faults.only(lambda call: call.method == "GET", faults.always(more)))

    assert "more than 1,000 activities or 8 MB" in talk(mock)["error"][0]


def test_a_turn_that_is_accepted_with_no_id_is_not_taken_for_the_reply():
    mock = replying("Yes")

    async def no_content(request):
        mock.answer(mock.calls[-1])
        return web.Response(status=204)

    mock.interfere = faults.only(lambda call: b'"from"' in call.body, faults.always(no_content))

    assert talk(mock)["response"][0] == "Yes"


def test_a_token_of_absurd_length_is_refused():
    mock = DirectLineMock(interfere=faults.first(faults.reply(200, {"token": "a-" * 100_000})))

    assert "wrong shape" in talk(mock)["error"][0]
