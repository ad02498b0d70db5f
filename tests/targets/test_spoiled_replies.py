"""Good replies with one part replaced at random. Each spoils its own case at most."""

import json
import math
import random
import re

import pytest
from aiohttp import web

import nlu_batch_widgets as nbw
from tests.targets.live import MOCKS, client, suite_of

ODD = [None, True, -1, 1.5, 10**30, 1e308, math.nan, "", "\ud83d", "a\x00", [], {}, [None], [{"a": 1}]]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("kind", MOCKS)
def test_a_spoiled_reply_is_at_worst_an_error_in_our_own_words(kind, tmp_path):
    chance, mock = random.Random(9), kind()

    async def spoiled(request):
        reply = json.loads(mock.answer(mock.calls[-1]).body)
        holder, key = chance.choice(list(places(reply)))
        holder[key] = chance.choice(ODD)
        return web.json_response(reply)

    mock.interfere = lambda call: spoiled if len(mock.calls) % 10 else None
    with mock:
        target = client(mock, concurrency=1, retries=0, entities=["city"])
        run = nbw.run_suite(suite_of([f"fly to Oslo {number}" for number in range(60)]), target)
    run.save(tmp_path / "run.json")

    errors = run.predictions["error"].dropna()
    assert not run.partial and run.predictions["intent"][9::10].tolist() == ["book"] * 6
    assert [error for error in errors if re.match(r"\w+Error", error)] == []
    assert nbw.score(nbw.load_run(tmp_path / "run.json")).summary["errors"] == len(errors) > 0
