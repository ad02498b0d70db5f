import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nlu_batch_widgets as nbw

CITIES = ["Leeds", "York", "Bath", "Derby", "Hull", "Ely"]


def label(name, phrase, **fields):
    return {"name": name, "phrase": phrase, **fields}


def trained(cases, intent="travel", fully_labelled=True):
    """Train on (text, labels) pairs. A label's `phrase` becomes its offsets."""
    rows = []
    for case, (text, labels) in enumerate(cases):
        for fields in labels:
            row = {"case": case, "other_values": (), "syntax": "text", **fields}
            if phrase := row.pop("phrase", None):
                row["start"], row["end"] = re.search(re.escape(phrase), text).span()
            rows.append(row)
    frame = pd.DataFrame({"text": [text for text, _ in cases]})
    return nbw.Baseline(
        nbw.Suite(frame.assign(intent=intent, fully_labelled=fully_labelled), pd.DataFrame(rows))
    )


def found(model, text, *fields):
    entities = model.predict([text])[0].entities
    return [(e.name, text[e.start : e.end], *(getattr(e, field) for field in fields)) for e in entities]


def trips(**fields):
    return [(f"go to {city} now", [label("city", city, **fields)]) for city in CITIES]


@pytest.fixture(scope="module")
def travel():
    return trained(trips())


def test_a_value_never_seen_is_found_from_its_context(travel):
    assert travel.entities == ("city",)
    assert found(travel, "go to Crewe now", "value") == [("city", "Crewe", "Crewe")]


@given(st.text("🙂İßﬁé\u0301\u200d \t", max_size=8))
def test_offsets_are_code_points_of_the_text_as_written(travel, before):
    entity = travel.predict([f"{before} go to York now"])[0].entities[-1]

    assert (entity.start, entity.end) == (len(before) + 7, len(before) + 11)


@pytest.mark.parametrize(
    ("sentence", "cities"),
    [
        ("我想去{}旅游", ["北京", "上海", "广州", "哈尔滨", "深圳", "成都"]),
        ("明日{}に行きたい", ["東京", "大阪", "パリ", "名古屋", "札幌", "京都"]),
        ("อยากไป{}พรุ่งนี้", ["เชียงใหม่", "ภูเก็ต", "กรุงเทพ", "พัทยา", "ขอนแก่น", "ลำปาง"]),
        ("내일 {}에 갑니다", ["서울", "부산", "대구", "의정부", "인천", "광주"]),
    ],
    ids=["Chinese", "Japanese", "Thai", "Korean"],
)
def test_entities_need_no_spaces_around_them(sentence, cities):
    *seen, new = cities
    model = trained([(sentence.format(city), [label("city", city)]) for city in seen])

    assert found(model, sentence.format(new)) == [("city", new)]


def test_a_number_and_its_unit_can_be_separate_entities():
    model = trained([(f"add {n}kg rice", [label("amount", f"{n}"), label("unit", "kg")]) for n in (2, 15, 7)])

    assert found(model, "add 40kg rice") == [("amount", "40"), ("unit", "kg")]


def test_children_come_after_their_parents_at_any_depth():
    def order(count, size):
        return f"bring {count} {size} teas now", [
            label("size", size, parent="drink"),
            label("order", f"{count} {size} teas"),
            label("count", count, parent="order"),
            label("drink", f"{size} teas", parent="order"),
        ]

    model = trained([order("two", "small"), order("six", "large"), order("ten", "big"), order("two", "big")])

    assert found(model, "bring six small teas now", "parent") == [
        ("order", "six small teas", None),
        ("count", "six", "order"),
        ("drink", "small teas", "order"),
        ("size", "small", "drink"),
    ]


def test_a_child_can_cover_all_of_its_parent():
    model = trained(
        [(text, [*labels, label("stop", labels[0]["phrase"])]) for text, labels in trips(parent="stop")]
    )

    assert found(model, "go to York now", "parent") == [("stop", "York", None), ("city", "York", "stop")]


def test_labels_that_cross_are_both_learnt():
    model = trained(
        [(f"the old {c} road", [label("a", f"old {c}"), label("b", f"{c} road")]) for c in CITIES]
    )

    assert found(model, "the old York road") == [("a", "old York"), ("b", "York road")]


def test_roles_and_groups_are_predicted():
    model = trained(
        [
            (f"from {a} to {b}", [label("city", a, role="from", group="1"), label("city", b, role="to")])
            for a, b in zip(CITIES, reversed(CITIES), strict=True)
        ]
    )

    assert found(model, "from Bath to York", "role", "group") == [
        ("city", "Bath", "from", "1"),
        ("city", "York", "to", None),
    ]


def test_a_synonym_gives_the_value_that_was_stated_for_it():
    model = trained(
        [
            *trips(),
            ("go to Brum now", [label("city", "Brum", value="Birmingham")]),
            ("go to Toon now", [label("city", "Toon", value='{"code": "NCL"}', syntax="json")]),
        ]
    )

    assert found(model, "go to brum now", "value") == [("city", "brum", "Birmingham")]
    assert found(model, "go to Toon now", "value") == [("city", "Toon", {"code": "NCL"})]


def test_a_label_with_only_a_value_is_found_as_a_whole_word_in_any_case():
    model = trained([(f"İ surely go to {c}", [{"name": "city", "value": c.upper()}]) for c in CITIES] * 2)

    assert found(model, "İ surely go to Ely") == [("city", "Ely")]


def test_kore_items_and_alternative_values_are_found():
    items = {"name": "city", "value": "Leeds||York", "syntax": "kore"}
    either = {"name": "day", "value": "2030-01-07", "other_values": ("Monday",), "syntax": "kore"}
    model = trained([("see Leeds and York on Monday", [items, either])] * 3)

    assert found(model, "see York and Leeds on Monday") == [
        ("city", "York"),
        ("city", "Leeds"),
        ("day", "Monday"),
    ]


def test_a_value_that_is_not_in_the_text_teaches_nothing():
    unplaced = [("go to York now", [{"name": "city", "value": "YRK"}, {"name": "date", "value": "2030"}])]
    model = trained(trips() + unplaced * 20)

    assert model.entities == ("city",)
    assert found(model, "go to York now") == [("city", "York")]


@pytest.mark.parametrize(("fully_labelled", "expected"), [(False, [("city", "York")]), (True, [])])
def test_a_case_with_no_labels_counts_against_an_entity_only_if_fully_labelled(fully_labelled, expected):
    model = trained(trips() + [("go to York now", [])] * 20, fully_labelled=fully_labelled)

    assert found(model, "go to York now") == expected


def test_a_partly_labelled_case_does_not_unteach_the_entities_it_leaves_out():
    dated = [(f"go to {city} on Monday", [label("day", "Monday")]) for city in CITIES]
    model = trained(trips() + dated, fully_labelled=False)

    assert found(model, "go to York on Monday") == [("city", "York"), ("day", "Monday")]


def test_entity_names_that_differ_by_case_are_one_entity():
    assert trained([*trips(), ("go to Rye now", [label(" CITY", "Rye")])]).entities == ("city",)


def test_entities_can_be_learnt_with_no_intents():
    model = trained(trips(), intent=None)

    assert model.intents == ()
    assert model.predict(["go to York now"])[0].intent is None
    assert found(model, "go to York now") == [("city", "York")]


def test_cases_with_no_intent_still_teach_entities():
    model = trained([*trips(), ("go somewhere now", [])], intent=[None] * len(CITIES) + ["travel"])

    assert found(model, "go to York now") == [("city", "York")]


def test_each_of_many_intents_finds_its_own_entity():
    topics = [a + b for a in "bcdfghjklm" for b in ("ar", "en", "ix", "ol", "ut", "yp", "az")]
    cases = [(f"set {topic} to {n}", [label(topic, str(n))]) for topic in topics for n in (3, 14, 8)]
    model = trained(cases, intent=[topic for topic in topics for _ in range(3)])

    assert [found(model, f"set {topic} to 52") for topic in topics] == [[(topic, "52")] for topic in topics]
