import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from tests.scoring.support import answered, kore, outcomes


def kore_report(expected, *values):
    suite = kore({"intent": "A", "entities": [{"entityName": "thing", "entityValue": expected}]})
    entities = [nbw.Entity("Thing", value=value) for value in values]
    return nbw.score(answered(suite, nbw.Prediction("A", entities=entities)))


AIRPORT = {"City": "Oslo", "IATA": "OSL", "ICAO": "ENGM", "AirportName": "Gardermoen", "CityLocal": "Oslo"}
AIRPORT |= {"Longitude": 11.1, "Latitude": 60.2}
COUNTRY = {"alpha3": "NOR", "alpha2": "NO", "shortName": "Norway", "localName": "Norge", "numericalCode": 578}


@pytest.mark.parametrize(
    ("expected", "value"),
    [
        ("Oslo", " OSLO "),
        ("20", 20.0),
        ("3.50", 3.5),
        ("true", True),
        ("[draft] a.*", "[DRAFT] a.*"),
        ("a|b", "a|b"),
        ("Pears||Plums", ["plums", "pears"]),
        ("Pears||Plums", "plums || pears"),
        (r"\d+||1", ["1", "2"]),
        ("City:Oslo|Date:2027-05-03", {"date": "2027-05-03", "CITY": "oslo", "Seats": 2}),
        (r"\w||\d", ["1", "x"]),
        ("City:Oslo|Time:T13:15", "Time:T13:15|City:Oslo"),
        (r"City:Oslo|Seats:\d+", [{"City": "Oslo", "Seats": 2}]),
        ("Fruit:a||b|Price:10 USD", {"Fruit": ["b", "a"], "Price": {"code": "USD", "amount": 10}}),
        (r"[A-Z]{2}\d{4}", "ab1234"),
        ("/tea|milk/", "milk"),
        ("Main St.*", "Main Street 4"),
        (r"\d{4}" * 12, "1234" * 12),
        ("10 USD", [{"code": "USD", "amount": 10}]),
        ("Gardermoen OSL ENGM 60.2 11.1 Oslo Oslo", AIRPORT),
        ("NO NOR 578 Norge Norway", COUNTRY),
        ("2027-05-01 2027-05-31", {"toDate": "2027-05-31", "fromDate": "2027-05-01"}),
        ("1 Dock Rd 53.4 -3", {"lng": -3, "lat": 53.4, "formatted_address": "1 Dock Rd"}),
        ("5 kg weight 5 kilos", {"unit": "kg", "amount": 5, "type": "weight", "source": "5 kilos"}),
    ],
)
def test_kore_values_that_match(expected, value):
    assert outcomes(kore_report(expected, value)) == ["correct"]


@pytest.mark.parametrize(
    ("expected", "value"),
    [
        ("3.50", "3x50"),
        ("007", "7"),
        ("9007199254740993", 9007199254740992),
        ("tea|milk", "tea"),
        ("colou?r", "color"),
        (r"\d{4}", "12345"),
        (r"(\d", "(1"),
        ("Pears||Plums", ["pears"]),
        ("Pears||Plums", ["pears", "plums", "figs"]),
        (r"1||\d||\d", ["1", "2", "x"]),
        (r"\d||[0-9]", ["1", "x"]),
        ("Pears||Pears", ["pears", "plums"]),
        (r"\d+||tea", "tea"),
        ("City:Oslo|Date:2027-05-03", {"City": "Oslo", "Date": "2027-05-04"}),
        (r"City:Oslo|Seats:\d+", "City:Oslo"),
        ("USD 10", {"code": "USD", "amount": 10}),
        ("/(?au)a/", "a"),
        pytest.param("a:" * 2000 + "x", "a:" * 2000 + "y", id="deeply nested"),
    ],
)
def test_kore_values_that_do_not_match(expected, value):
    assert outcomes(kore_report(expected, value)) == ["wrong value"]


@pytest.mark.parametrize(
    "pattern",
    [
        "/(a|aa)+/",
        "/((a{1000}){1000}){1000}/",
        "/(?x)((a{ 999})#\n{ 999}) {999}/",
        f"/{'(' * 30}a{')+' * 30}/",
    ],
)
def test_a_runaway_pattern_fails_its_label_and_says_so(pattern):
    report = kore_report(pattern, "a" * 80 + "!")

    assert outcomes(report) == ["wrong value"]
    assert report.why([0])[0].endswith("Its pattern is too slow to try: simplify it.")


def test_several_items_may_come_as_separate_entities():
    assert outcomes(kore_report("tea||milk", "Milk", "tea")) == ["correct"]
    assert outcomes(kore_report("tea||milk", "milk", "rum")) == ["wrong value", "unjudged"]


def test_a_pattern_leaves_a_value_to_the_label_that_needs_it():
    labels = [{"entityName": "n", "entityValue": value} for value in (r"\d", "1")]
    reply = nbw.Prediction("A", entities=[nbw.Entity("n", value=value) for value in "12"])

    assert outcomes(nbw.score(answered(kore({"intent": "A", "entities": labels}), reply))) == ["correct"] * 2


@pytest.mark.parametrize(
    ("label", "value", "outcome"),
    [
        ({"value": r"\d+"}, "12", "wrong value"),
        ({"value": "a||b"}, "b||a", "wrong value"),
        ({"value": 2}, "2", "correct"),
        ({"value": "2"}, 2.0, "correct"),
        ({"value": 2, "other_values": ["two"]}, "Two", "correct"),
        ({"value": ["a", "b"]}, ["B", "A"], "correct"),
        ({"value": ["a", "b"]}, ["a"], "wrong value"),
        ({"value": {"unit": "kg"}}, {"amount": 5, "unit": "KG"}, "correct"),
        ({"value": {"unit": "kg"}}, "kg", "wrong value"),
    ],
)
def test_other_formats_have_json_values_and_none_of_kores_syntax(label, value, outcome):
    suite = nbw.load_suite(
        pd.DataFrame({"text": ["hello"], "intent": "A", "entities": [[{"name": "n"} | label]]})
    )

    run = answered(suite, nbw.Prediction("A", entities=[nbw.Entity("n", value=value)]))

    assert outcomes(nbw.score(run)) == [outcome]


def test_slow_patterns_share_their_time_and_leave_quick_ones_working(monkeypatch):
    monkeypatch.setattr("nlu_batch_widgets.scoring.values._SECOND_TRIES_A_REPORT", 1)
    patterns = [*(f"/(a|aa)+{number}?/" for number in range(20)), r"/a+!/"]
    suite = kore(
        *({"intent": "A", "entities": [{"entityName": "n", "entityValue": one}]} for one in patterns)
    )
    reply = nbw.Prediction("A", entities=[nbw.Entity("n", value="a" * 80 + "!")])

    assert outcomes(nbw.score(answered(suite, *[reply] * 21))) == ["wrong value"] * 20 + ["correct"]
