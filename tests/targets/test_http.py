import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets import Http
from tests.mocks import JsonMock
from tests.targets.live import error_from, flights, intents, run_on, spans

AWKWARD = ['say "hi", \\ "x": 1', "{{key}} {{session}} \\1", "a&b=c+d #e %41 /../?", "é 🎉 北京"]


def test_text_stays_text_in_the_body_the_query_and_a_header():
    mock = JsonMock(reply={"intent": "book"})
    body = {"in": [{"said": "{{text}}", "line": "User: {{ text }}", "parent": "{{parent_intent}}"}], "n": 3}
    query = {"q": "{{text}}", "verbose": True, "parent": "{{parent_intent}}"}
    headers = {"X-Text": "{{text}}", "X-Key": "Key {{key}}"}

    run_on(mock, AWKWARD, body=body, query=query, headers=headers, key="the-real-key", concurrency=1)

    for call, text in zip(mock.calls, AWKWARD, strict=True):
        assert call.json == {"in": [{"said": text, "line": f"User: {text}", "parent": None}], "n": 3}
        assert dict(call.url.query) == {"q": text, "verbose": "true"}
        assert (call.headers["X-Text"], call.headers["X-Key"]) == (text, "Key the-real-key")


def test_a_line_break_can_not_add_a_header():
    mock = JsonMock()

    assert "line break" in error_from(mock, cases=["a\r\nX-Admin: 1"], headers={"X-Text": "{{text}}"})
    assert mock.calls == []


def test_a_get_with_a_new_session_for_each_case():
    with JsonMock(reply={"intent": "book"}) as mock:
        nbw.run_suite(flights(2), Http(mock.url + "/s/{{session}}:detect?v=2&q={{text}}", method="get"))

    assert len({call.url.path for call in mock.calls}) == 2
    assert sorted(list(call.url.query.items()) for call in mock.calls) == [
        [("v", "2"), ("q", "fly 0")],
        [("v", "2"), ("q", "fly 1")],
    ]
    assert {(call.method, call.body) for call in mock.calls} == {("GET", b"")}


@pytest.mark.parametrize(
    ("path", "reply", "intent"),
    [
        ("a.b[0].name", {"a": {"b": [{"name": "book"}]}}, "book"),
        ("$.a.-1", {"a": ["greet", "book"]}, "book"),
        ("[0]['a.b']", [{"a.b": 7}], "7"),
        ("$", "book", "book"),
        ("a.name", {"a": None}, None),
        ("a[0].name", {"a": []}, None),
        ("a?.name", {}, None),
        ("a", {"a": "unknown"}, None),
    ],
)
def test_paths(path, reply, intent):
    assert intents(run_on(JsonMock(reply=reply), response={"intent": path, "no_intent": ["unknown"]})) == [
        intent
    ]


@pytest.mark.parametrize(
    ("response", "words"),
    [
        ({"intent": "result.nam"}, "finds no key 'nam' (the keys there: 'name', 'ok')"),
        ({"intent": "result"}, "not to a name"),
        ({"intent": "result.ok"}, "not to a name"),
        ({"intent": "result.name.first"}, "finds no 'first' in 'book'"),
        ({"intent": "result.name", "confidence": "score"}, "response.confidence = 'score' finds no key"),
        ({"intent": "result.name", "confidence": "result.name"}, "is not a number"),
        ({"intent": "result.name", "entities": "result.name"}, "not to a list"),
    ],
)
def test_a_path_that_does_not_fit_is_an_error_that_shows_what_is_there(response, words):
    assert words in error_from(JsonMock(reply={"result": {"name": "book", "ok": True}}), response=response)


@pytest.mark.parametrize(
    "ranking",
    [
        [{"label": "greet", "p": 0.2}, {"label": "book", "p": 0.7}],
        {"greet": 0.2, "book": 0.7},
        {"greet": {"p": 0.2}, "book": {"p": 0.7}},
    ],
)
def test_a_ranking_alone_gives_the_intent_and_its_confidence(ranking):
    run = run_on(
        JsonMock(reply=ranking),
        response={"ranking": "$", "ranking_intent": "label", "ranking_confidence": "p"},
    )

    assert (intents(run), run.predictions["confidence"][0]) == (["book"], 0.7)
    assert run.rankings["intent"].tolist() == ["book", "greet"]


@settings(max_examples=12)
@given(
    st.lists(st.text("aé北🎉 ", max_size=6), min_size=5, max_size=5),
    st.sampled_from([("utf-8", "utf-8", 1), ("utf-16", "utf-16-be", 2), ("code-points", "utf-32-be", 4)]),
    st.sampled_from([{}, {"end": "inclusive"}, {"entity_length": "size"}]),
)
def test_offsets_in_any_unit_land_on_the_entity(prefixes, unit, options):
    name, codec, width = unit

    def reply(call):
        start, size = (len(part.encode(codec)) // width for part in (call.json["text"].split("<")[0], "<🎉"))
        return [{"name": "mark", "start": start, "size": size, "end": start + size - ("end" in options)}]

    response = {"entities": "$", "unit": name, **options}

    run = run_on(JsonMock(reply=reply), [f"{prefix}<🎉!" for prefix in prefixes], response=response)

    assert spans(run) == [("mark", "<🎉")] * 5


def test_an_offset_inside_a_character_is_an_error():
    mock = JsonMock(reply=[{"name": "mark", "start": 1, "end": 3}])

    assert "splits a character" in error_from(
        mock, cases=["🎉 hi"], response={"entities": "$", "unit": "utf-16"}
    )


def test_entities_may_be_an_object_of_values():
    run = run_on(JsonMock(reply={"slots": {"city": "Oslo", "day": None}}), response={"entities": "slots"})

    assert run.entities[["name", "value"]].to_numpy().tolist() == [["city", "Oslo"]]


def test_a_path_named_response_is_pointed_to_answer():
    with pytest.raises(nbw.TargetError, match='called "answer"'):
        nbw.targets.Http("http://localhost", response={"response": "text"})
