import csv
import json

import numpy as np
import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.analysis.audit import evidence
from tests.benchmarks.quality.audit import with_slips

CLEAN = [
    (text, intent)
    for intent, texts in {
        "order_pizza": "one pizza,hungry for pizza,large pizza,pizza with cheese,cheese pizza,hot pizza",
        "book_taxi": "call my taxi,taxi home,need some taxi,taxi to work,airport taxi,send the taxi",
        "play_music": "play that song,next song,song by Queen,loud song,play another song,sing this song",
    }.items()
    for text in texts.split(",")
]


def suite_of(*rows, columns=("text", "intent")):
    """An intent written `a | b` accepts both."""
    frame = pd.DataFrame(rows, columns=list(columns))
    if "intent" in frame:
        names = [[None] if pd.isna(cell) else cell.split(" | ") for cell in frame["intent"]]
        frame["intent"] = [first for first, *_ in names]
        frame["other_intents"] = [json.dumps(others) for _, *others in names]
    return nbw.load_suite(frame, blank_intent="unlabelled")


def found(audit, kind):
    return audit.findings[audit.findings["kind"] == kind]


def test_a_sign_or_a_decimal_point_makes_another_utterance():
    suite = suite_of(("+1", "agree"), ("-1", "disagree"), ("pay 3.5", "pay"), ("pay 3 5", "pay"))

    summary = nbw.audit(suite).summary

    assert (summary["conflict"], summary["duplicate"]) == (0, 0)


def test_a_slip_is_found_among_the_cases_that_are_too_many_to_learn_from(monkeypatch):
    monkeypatch.setattr(evidence, "CLOSELY_READ", 0)
    monkeypatch.setattr(evidence, "MOST_STUDIED", len(CLEAN))

    audit = nbw.audit(suite_of(*CLEAN, ("large cheese pizza", "book_taxi")), semantic=False)

    suspects = found(audit, "suspect_label")
    assert suspects[["case", "suggestion"]].to_numpy().tolist() == [[len(CLEAN), "order_pizza"]]


def test_labels_are_not_weighed_against_endless_intents():
    rows = [
        (f"word{number} {end}", f"i{number}") for number in range(5_001) for end in ("up", "on", "in", "by")
    ]

    audit = nbw.audit(nbw.load_suite(pd.DataFrame(rows, columns=["text", "intent"])), semantic=False)

    assert "more than 5,000 intents" in audit.notes[-1]


def test_leaks_are_listed_exact_first_with_their_training_rows():
    suite = suite_of(("Where is my PARCEL?", "track"), ("something new", "track"), ("send it back", "return"))
    train = suite_of(("send it back", "return"), ("where is my parcel", "track"))

    leaks = found(nbw.audit(suite, train=train), "leak")

    assert leaks[["case", "related_train"]].to_numpy().tolist() == [[2, (0,)], [0, (1,)]]


@pytest.mark.parametrize("wrapped", [lambda run: run, nbw.score])
def test_a_run_is_scored_without_its_leaks(wrapped):
    suite = suite_of(("seen it before", "a"), ("a new one", "a"), ("another message", "b"))

    audit = nbw.audit(wrapped(nbw.run_suite(suite, lambda text: "a")), suite_of(("seen it before", "a")))

    assert (audit.leaks.summary["with"], audit.leaks.summary["without"]) == (pytest.approx(2 / 3), 0.5)
    assert "50.0%" in repr(audit)


def test_without_training_data_leaks_are_unknown_and_not_zero():
    assert nbw.audit(suite_of(*CLEAN)).summary["leak"] is None


@pytest.mark.parametrize(
    ("intents", "conflicting"),
    [
        (["a", "b"], [0, 1]),
        (["a", "a", "b"], [2]),
        (["a", "a | b"], []),
        (["a | b", "b | c", "c | a"], [0, 1, 2]),
        (["Greet", "greet"], []),
        (["None", "oos"], []),
        (["a", None], []),
    ],
)
def test_labels_conflict_when_no_intent_passes_them_all(intents, conflicting):
    suite = suite_of(*(("hello" + "!" * place, intent) for place, intent in enumerate(intents)))

    assert found(nbw.audit(suite), "conflict")["case"].tolist() == conflicting


def test_the_same_words_under_other_parents_are_another_utterance():
    suite = suite_of(
        ("yes", "pay", "bill"), ("yes", "book", "trip"), columns=["text", "intent", "parent_intent"]
    )

    summary = nbw.audit(suite, suite_of(("yes", "agree"))).summary

    assert (summary["conflict"], summary["duplicate"]) == (0, 0)


def test_turns_are_compared_only_after_the_same_turns_and_are_never_removed():
    turns = [("hi", "Hello", "1"), ("pay", "Sure?", "1"), ("yes", "Paid", "1")]
    turns += [("hi", "Hello", "2"), ("book", "Sure?", "2"), ("yes", "Booked", "2")]
    suite = suite_of(*turns, columns=["question", "expected_response", "conversation"])

    audit = nbw.audit(suite, suite_of(("pay", "pay")))

    assert audit.findings["kind"].tolist() == ["leak"]
    assert len(audit.fixed()) == 6


def test_a_question_with_two_answers_is_a_conflict_and_with_one_a_duplicate():
    rows = [("When?", "At 9"), ("when", "At 10"), ("When?", "At 9")]

    audit = nbw.audit(suite_of(*rows, columns=["question", "expected_response"]))

    assert audit.findings[["kind", "case"]].to_numpy().tolist() == [["conflict", 1], ["duplicate", 2]]


def test_a_repeat_with_other_entities_is_kept():
    cases = [
        {
            "text": "to Rome",
            "intent": "go",
            "fully_labelled": True,
            "entities": [{"name": name, "start": 3, "end": 7}],
        }
        for name in ("city", "person")
    ]

    audit = nbw.audit(suite_of(("hello", "greet")).edited(add=cases))

    assert (found(audit, "conflict")["case"].tolist(), audit.summary["duplicate"]) == ([2], 0)


def test_a_label_that_contradicts_the_training_data_can_take_its_label():
    audit = nbw.audit(suite_of(("Stop it", "pause")), suite_of(("stop it", "cancel"), ("wait", "pause")))

    assert audit.fixed("conflict").cases["intent"].tolist() == ["cancel"]


def test_fixing_removes_leaks_and_repeats_and_keeps_ids():
    suite = suite_of(("first one", "a"), ("First one.", "a"), ("taught already", "a"), ("last one", "a"))

    fixed = nbw.audit(suite, suite_of(("taught already", "a"))).fixed()

    assert fixed.cases["id"].tolist() == suite.cases["id"].take([0, 3]).tolist()


def test_intents_are_held_against_the_bots():
    suite = suite_of(("a cab", "bookTaxi"), ("a car", "bookTaxi | play_music"), ("rain?", "weather"))

    audit = nbw.audit(suite, suite_of(*CLEAN), intents=["help"])

    unknown = found(audit, "unknown_intent").set_index("intent")["suggestion"].fillna("")
    assert unknown.to_dict() == {"bookTaxi": "book_taxi", "weather": ""}
    assert set(found(audit, "untested_intent")["intent"]) == {"order_pizza", "book_taxi", "help"}
    assert found(audit, "thin_intent")["intent"].tolist() == ["play_music"]
    renamed = audit.fixed("unknown_intent").cases
    assert renamed["intent"].tolist() == ["book_taxi", "book_taxi", "weather"]
    assert renamed["other_intents"][1] == ("play_music",)


def test_an_out_of_scope_case_is_asked_for():
    suites = suite_of(*CLEAN), suite_of(*CLEAN, ("moo", "None"))

    assert [nbw.audit(suite).summary["no_out_of_scope"] for suite in suites] == [1, 0]


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("CheckPINStatus", ""),
        ("查询余额", ""),
        ("pay_the_bill", "stop words ('the')"),
        ("pay bill now!", "special characters ('!')"),
        ("card_payment_wrong_exchange_rate_used", "6 words"),
        ("greet", "Fewer than three words"),
    ],
)
def test_names_get_kores_advice(name, fault):
    advice = "".join(found(nbw.audit(suite_of(("hello", name))), "intent_name")["message"])

    assert fault in advice
    assert bool(advice) == bool(fault)


def test_a_wrong_label_is_suspected_and_its_repeat_does_not_vouch_for_it():
    audit = nbw.audit(suite_of(*CLEAN, *[("a pizza, a big pizza", "book_taxi")] * 2))

    assert found(audit, "suspect_label")["case"].tolist() == [18, 19]
    assert audit.fixed("suspect_label").cases["intent"].tolist()[18:] == ["order_pizza"] * 2


def test_a_suite_filled_in_from_templates_is_not_all_suspect():
    frames = ["get me a {}", "one {} now", "I would like a {}", "{} for two", "any {} will do", "quick, a {}"]
    rows = [(frame.format(thing), thing) for thing in ("pizza", "taxi", "song") for frame in frames]

    assert nbw.audit(suite_of(*rows)).summary["suspect_label"] == 0


def test_an_accepted_intent_is_never_suggested():
    suite = suite_of(*CLEAN, ("a pizza, a big pizza", "book_taxi | order_pizza"))

    assert nbw.audit(suite).summary["suspect_label"] == 0


def test_training_data_judges_a_suite_too_small_to_judge_itself():
    audit = nbw.audit(suite_of(("taxi, a big taxi", "play_music")), suite_of(*CLEAN))

    assert found(audit, "suspect_label")["suggestion"].tolist() == ["book_taxi"]


def test_intents_that_share_their_wording_are_hard_to_tell_apart():
    twins = [(f"refund order {number}", "refund" if number % 4 < 2 else "money_back") for number in range(20)]

    [message] = found(nbw.audit(suite_of(*CLEAN, *twins)), "confusable_intents")["message"]

    assert "'refund'" in message
    assert "'money_back'" in message


def test_a_large_suite_of_many_intents_has_its_slips_found():
    generator = np.random.default_rng(0)
    topics = ["".join(letters) for letters in generator.choice(list("abcdefghiklmnoprstu"), (1000, 7))]
    frames = ["get me a {}", "one {} now", "{} for two", "any {}", "quick, a {}", "{}", "no {}", "my {}"]
    rows = [(frame.format(topic), topic) for topic in topics for frame in frames]
    suite, changed = with_slips(suite_of(*rows), 0)

    assert found(nbw.audit(suite), "suspect_label")["case"].head(400).isin(changed).sum() >= 380


def test_banking77_slips_come_first(data):
    suite, changed = with_slips(nbw.load_suite(data / "benchmarks/banking77/test.csv"), 0)

    suspects = found(nbw.audit(suite, semantic=False), "suspect_label")

    assert suspects["case"].head(len(changed)).isin(changed).sum() >= 0.88 * len(changed)


def test_meaning_finds_slips_that_wording_misses(semantic):
    suite, changed = with_slips(nbw.demo.suite(), 0)

    wording, meaning = (
        found(nbw.audit(suite, semantic=chosen), "suspect_label")["case"].isin(changed).sum()
        for chosen in (False, None)
    )

    assert meaning > wording


@pytest.mark.parametrize(
    "suite",
    [
        suite_of(("hello", "a")).take(np.arange(0)),
        suite_of(("hello", None), ("bye", None)),
        suite_of(*CLEAN[:6]),
        suite_of(*((mark * size, mark) for mark in "?!" for size in range(1, 6))),
    ],
    ids=["empty", "unlabelled", "one intent", "no words"],
)
@pytest.mark.parametrize("train", [None, suite_of(*CLEAN)])
def test_suites_with_little_in_them_are_audited(suite, train, tmp_path):
    audit = nbw.audit(suite, train)
    audit.save(tmp_path / "findings.csv")

    assert audit.summary["suspect_label"] == 0
    assert len(pd.read_csv(tmp_path / "findings.csv")) == len(audit.findings)
    assert repr(audit).startswith("Audit of")


def test_text_stays_text_in_a_notebook_and_a_spreadsheet(tmp_path):
    audit = nbw.audit(suite_of(*[("=1+<script>", "a")] * 2))
    audit.save(tmp_path / "findings.csv")

    with (tmp_path / "findings.csv").open(encoding="utf-8-sig") as file:
        [row] = [row for row in csv.DictReader(file) if row["kind"] == "duplicate"]
    assert row["text"] == row["related"] == "'=1+<script>"
    assert "<script>" not in audit._repr_html_()


def test_wrong_arguments_say_what_to_do():
    with pytest.raises(TypeError, match="load_suite"):
        nbw.audit("tests.csv")
    with pytest.raises(nbw.SuiteError, match="Choose from leak, conflict"):
        nbw.audit(suite_of(*CLEAN)).fixed("leaks")


def test_findings_are_fixed_as_one_row_or_renumbered():
    audit = nbw.audit(suite_of(("hi", "a"), ("hi", "b"), ("bye", "a"), ("Bye!", "a")))
    duplicates = found(audit, "duplicate")

    for which in (duplicates.reset_index(drop=True), duplicates.iloc[0]):
        assert audit.fixed(which).cases["text"].tolist() == ["hi", "hi", "bye"]


def test_a_conflict_shows_how_the_other_case_is_written():
    audit = nbw.audit(suite_of(("Done!", "confirm"), ("done?", "ask")))

    assert found(audit, "conflict")["message"].iloc[0].endswith("in another case, written 'done?'.")
