import io
import json
import traceback
from pathlib import Path

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.charts import themes_chart

LOG = Path(__file__).parents[1] / "samples" / "conversations.csv"


def read(text, **options):
    return nbw.load_log(io.StringIO(text), **options)


def lines(*records):
    return "\n".join(map(json.dumps, records))


def labelled(log):
    cases = log.successful().cases
    return dict(zip(cases["text"], cases["intent"], strict=True))


def test_successful_utterances_are_folded_masked_and_marked_as_the_bots_own():
    log = nbw.load_log(LOG)
    suite = log.successful()

    assert (len(log), log.summary["successful"], len(suite)) == (20, 13, 12)
    assert log.rule == "A turn is successful if the bot recognised an intent and 'outcome' is 'success'."
    assert log.masked == {"email": 1, "phone": 1, "card": 1, "account": 0, "address": 0, "name": 0}
    assert suite.cases.loc[0, ["text", "intent", "count", "labelled_by"]].tolist() == [
        "Where is my parcel?",
        "track_parcel",
        2,
        "bot",
    ]
    assert suite.extra_columns == ["count", "labelled_by"]
    assert "Refund the £12.50 to [card]" in set(suite.cases["text"])
    assert "the bot's own" in suite.description


def test_masking_can_be_switched_off():
    assert "I forgot the password for kim.lee@example.org" in labelled(nbw.load_log(LOG, mask=False))


@pytest.mark.parametrize(("high", "low"), [("0.7", "0.69"), ("70", "69"), ("70%", "69%"), ('"0,9"', "")])
def test_with_no_outcome_the_confidence_decides(high, low):
    assert labelled(read(f"text,intent,confidence\nhi,greet,{high}\nho,greet,{low}\nhu,None,{high}")) == {
        "hi": "greet"
    }


def test_every_sign_of_failure_counts():
    log = read("text,intent,escalated,is_fallback\na,x,false,0\nb,x,true,0\nc,x,,1\nd,x,,")

    assert list(labelled(log)) == ["a", "d"]


def test_unknown_outcomes_are_named_and_can_be_chosen():
    text = "text,intent,outcome\na,x,sorted\nb,x,success"

    assert "'sorted'" in " ".join(read(text).notes)
    assert list(labelled(read(text, successes=["Sorted"]))) == ["a"]


@pytest.mark.parametrize(
    "rows",
    ["role,text\nＵser,hi\nassistant,ho\nsystem,hu", "is_bot,text\n0,hi\n1,ho", "from,body\nKim,hi\nbot,ho"],
)
def test_only_users_turns_are_kept(rows):
    assert read(rows).turns["text"].tolist() == ["hi"]


def test_unknown_speakers_are_not_guessed():
    with pytest.raises(nbw.SuiteError, match=r"holds 'A', 'B'.*--user"):
        read("speaker,text\nA,hi\nB,ho")
    assert read("speaker,text\nA,hi\nB,ho", users=["B"]).turns["text"].tolist() == ["ho"]


@pytest.mark.parametrize("step", [1, -1])
def test_an_intent_on_the_bots_row_goes_to_the_turn_that_it_answers(step):
    rows = [
        "1,a,user,hi,",
        "2,b,user,bye,",
        "3,b,bot,Bye,part",
        "4,a,bot,Hi,greet",
        "5,a,user,hm,",
        "6,b,bot,Ho,nudge",
    ]

    log = read("\n".join(["ts,session,role,text,intent", *rows[::step]]))

    assert labelled(log) == {"hi": "greet", "bye": "part"}


def test_nested_events_and_whole_conversations_are_read():
    said = {
        "event": "user",
        "text": "hi",
        "parse_data": {"text": "hi", "intent": {"name": "greet", "confidence": 0.9}},
    }
    events = [
        {"event": "action", "name": "listen"},
        said,
        {"event": "user", "text": "/restart"},
        {"event": "bot", "text": "Hello"},
    ]

    assert labelled(read(lines(*events))) == {"hi": "greet"}
    assert labelled(
        read(lines({"sender_id": "u1", "events": events}, {"sender_id": "u2", "events": events}))
    ) == {"hi": "greet"}


def test_an_utterance_taken_two_ways_goes_to_the_majority_or_is_left_out():
    log = read("text,intent\nyes,a\nYes,b\nyes!,b\nno,a\nno,b")

    assert labelled(log) == {"Yes": "b"}
    assert "Left out 1 utterance" in log.successful().problems["message"][0]


def test_columns_can_be_named():
    assert labelled(read("Wording,Goal\nhi,greet", columns={"text": "Wording", "intent": "Goal"})) == {
        "hi": "greet"
    }


@pytest.mark.parametrize(
    "broken",
    [
        "kim.lee@example.org,4111 1111 1111 1111\nhi,ho",
        '{"text": "hi"}\n{"text": oops "my address here is kim.lee@example.org"}',
        "speaker,text\nkim.lee@example.org,hi\n4111 1111 1111 1111,ho",
        "text,intent\nhi,a\nhi,a,a long enough cell to be cut short in the middle of kim.lee@example.org",
        "text,confidence,entities\nhi kim.lee@example.org,kim.lee@example.org,4111 1111 1111 1111",
        'text,intent,outcome,entities\nhi,kim.lee@example.org,4111111111111111,"{""to"": ""kim@a.org""}"',
        lines(
            {"text": "hi"},
            {"text": ["a long enough cell to be cut short in the middle of kim.lee@example.org"]},
        ),
    ],
)
def test_no_message_or_frame_gives_a_detail_away(broken):
    try:
        log = read(broken)
        told = repr(log) + "".join(frame.to_csv() for frame in (log.problems, log.turns, log.entities))
    except nbw.SuiteError as error:
        told = "".join(traceback.format_exception(error)) + error.in_words + repr(error.__context__)

    assert "kim" not in told
    assert "4111" not in told


def test_a_log_with_no_intents_says_so():
    with pytest.raises(nbw.SuiteError, match="does not say which intent"):
        read("text\nhi").successful()


def test_training_utterances_say_what_they_measure():
    suite = nbw.training_suite(pd.DataFrame({"text": ["hi"], "intent": ["greet"]}))

    assert suite.name.startswith("Training recall")
    assert "not how good it is" in suite.description


def test_themes_of_twenty_questions():
    themes = nbw.find_themes(LOG)

    for word, size in {"parcel": 6, "refund": 5, "password": 5, "gift card": 4}.items():
        [row] = themes.frame[themes.frame["name"].str.lower().str.contains(word)].to_dict("records")
        assert row["size"] == size
        assert themes.members(row["name"])["text"].str.lower().str.contains(word).all()
    assert themes.frame.loc[0, ["intent", "success_rate"]].tolist() == ["track_parcel", 5 / 6]
    assert themes.frame.equals(nbw.find_themes(LOG).frame)
    assert len(themes_chart(themes).to_dict()["layer"]) == 2


def test_a_theme_gives_three_kinds_of_suite():
    themes = nbw.find_themes(LOG)

    assert themes.suite(1).cases["intent"].count() == 4
    assert themes.suite(1, intent="where", limit=2).cases["intent"].tolist() == ["where", "where"]
    assert themes.suite(1, answers=True).tests_answers
    with pytest.raises(nbw.SuiteError, match="no theme 9"):
        themes.suite(9)


def test_themes_of_what_went_wrong():
    themes = nbw.find_themes(LOG, unsuccessful=True)

    assert (themes.summary["turns"], themes.frame["name"][0]) == (7, "Gift card")


@pytest.mark.parametrize(
    "texts", [["hi"], ["?", "!"], ["hi"] * 5, ["abc", "xyz", "🙂"], ["<b>退款", "<b>退款吗"]]
)
def test_odd_logs_lose_no_turn(texts):
    themes = nbw.find_themes(pd.DataFrame({"text": texts}))

    assert themes.summary["turns"] == len(texts)
    assert "<b>" not in themes._repr_html_()


def test_questions_beyond_the_sample_join_their_theme(monkeypatch):
    monkeypatch.setattr("nlu_batch_widgets.authoring.themes.finding._SAMPLE", 40)
    texts = [
        f"{topic} {number}" for number in range(100) for topic in ("track my parcel", "reset the password")
    ]

    questions = nbw.find_themes(pd.DataFrame({"text": texts})).questions

    assert questions["theme"].min() == 1
    assert questions["text"].str[:5].groupby(questions["theme"]).nunique().max() == 1
