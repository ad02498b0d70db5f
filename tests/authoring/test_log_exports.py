"""Logs in the shapes that products export them."""

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.authoring.test_logs import LOG, labelled, lines, read


def test_intent_names_keep_their_digits_unless_a_user_typed_them():
    names = ["faq_1234567890", "faq_1234567891", "1700000000123_refund", "360001234567"]
    personal = ["kim@example.com", "555 010 4477", "5550104477"]
    frame = pd.DataFrame({"text": [*"abcdef", "it is 5550104477"], "intent": names + personal})

    assert nbw.load_log(frame).turns["intent"].tolist() == [*names, "[email]", "[phone]", "[phone]"]


def test_rasa_turns_are_judged_by_their_own_confidence_and_not_an_actions():
    def said(text, confidence):
        understood = {"intent": {"name": "greet", "confidence": confidence}}
        return {"event": "user", "text": text, "parse_data": understood}

    events = [said("hi", 0.9), said("meh", 0.2), {"event": "action", "confidence": 1}]

    assert labelled(read(lines({"sender_id": "a", "events": events}))) == {"hi": "greet"}


def test_lex_replies_are_not_taken_for_users_turns():
    def turn(text, state):
        intent = {"name": "Book", "state": state}
        return {"inputTranscript": text, "messages": [{"content": "OK"}], "sessionState": {"intent": intent}}

    assert labelled(read(lines(turn("book", "Fulfilled"), turn("eh", "Failed")))) == {"book": "Book"}


def test_dialogflow_intents_go_by_their_display_names():
    def turn(text, name):
        return {"queryResult": {"queryText": text, "intent": {"name": "projects/1", "displayName": name}}}

    fallbacks = ["Order - fallback", "AMAZON.FallbackIntent", "sys.no-match-1", "input.unknown"]
    log = read(lines(turn("hi", "Welcome"), *(turn(name, name) for name in fallbacks)))

    assert labelled(log) == {"hi": "Welcome"}


@pytest.mark.parametrize(
    "log",
    [
        "user_type,text,intent\nuser,hi,greet\nbot,Hello,greet",
        "sender,text,intent\nKim,hi,greet\nAcme Bot,Hello,greet\nsystem,joined,",
        "text,intent,error\nhi,greet,\npay,pay,Timeout",
        "role,text,intent,escalated\nuser,hi,greet,no\nuser,pay,pay,no\nbot,wait,,no\nbot,sorry,,yes",
        "role,text,intent,outcome\nuser,hi,greet,\nbot,Hello,,ok\nuser,pay,pay,\nbot,wait,,ok\nbot,oh,,failed",
    ],
)
def test_bots_turns_and_failed_turns_are_no_successes(log):
    assert labelled(read(log)) == {"hi": "greet"}


def test_a_log_is_not_taken_for_training_data():
    with pytest.raises(nbw.SuiteError, match="looks like a conversation log"):
        nbw.training_suite(LOG)


def test_meaning_groups_questions_that_share_no_words(semantic):
    parcels = ["where is my parcel", "package never arrived", "track a delivery", "shipment delayed"]
    passwords = ["forgot password", "cannot log in", "reset login credentials", "locked out of account"]

    themes = nbw.find_themes(pd.DataFrame({"text": parcels + passwords}), semantic=True)

    groups = {frozenset(themes.members(theme)["text"]) for theme in themes.frame["theme"]}
    assert groups == {frozenset(parcels), frozenset(passwords)}


@pytest.mark.parametrize(
    "log",
    [
        "text\nhello\nring me on 555 010 4477",
        "text,intent,timestamp\nwrite to kim@example.com,contact,1700000000",
        "text,intent,confidence\nmy name is Kim Lee,greet,0.9",
        "text,intent,session,email\nhello,greet,1,kim@example.com",
        "text,intent,speaker\nhello,greet,user\nhi,greet,bot",
    ],
)
def test_a_log_is_not_stored_as_a_suite(tmp_path, log):
    (tmp_path / "chats.csv").write_text(log)
    workspace = nbw.Workspace(tmp_path)

    with pytest.raises(nbw.SuiteError, match="looks like a conversation log") as refusal:
        workspace.add_suite(tmp_path / "chats.csv")

    assert (len(workspace.suites()), "kim" in str(refusal.value).lower()) == (0, False)
    workspace.add_suite(nbw.load_suite(tmp_path / "chats.csv"))
    assert workspace.original("chats") is None


@pytest.mark.parametrize(
    "suite",
    ["text,intent\ncall 555 010 4477,dial", "text,intent,timestamp\nhello,greet,1700000000", "text\nhi"],
)
def test_one_sign_of_a_log_does_not_keep_a_suite_out(tmp_path, suite):
    (tmp_path / "tests.csv").write_text(suite)

    assert len(nbw.Workspace(tmp_path).add_suite(tmp_path / "tests.csv")) == 1
