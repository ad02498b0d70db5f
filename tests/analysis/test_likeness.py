import itertools
import random

import pandas as pd
import pytest

import nlu_batch_widgets as nbw
from nlu_batch_widgets.analysis.likeness import near_copies, near_groups, nearest
from nlu_batch_widgets.analysis.likeness.edits import one_edit_apart
from tests.analysis.planting import CHANGES, changed

COPIES = [
    ("Where is my card?", "where is my card"),
    ("cant log-in", "Can’t log in"),
    ("pay 1,000 euros", "pay 1000 euros"),
    ("cancel my ordr", "cancel my order"),
    ("cancle", "cancel"),
    ("helllo", "hello"),
    ("hel1lo there", "hello there"),
    ("turn of the light", "turn off the light"),
    ("please play the next song", "play next song"),
    ("como esta mi pedido", "¿Cómo está mi pedido?"),
    ("STRASSE SPERREN", "Straße sperren"),
    ("KARTIMI İPTAL ET", "kartımı iptal et"),
    ("где моя крата", "Где моя карта?"),
    ("أين بطاقت", "أين بطاقتي؟"),
    ("मेरा कार्ड कहा है", "मेरा कार्ड कहां है"),
    ("我想查询帐户余额", "我想查询账户余额。"),
    ("ｶｰﾄﾞをなくしました", "カードをなくしました"),
    ("half \ud83d emoji", "half emoji"),
]
DIFFERENT = [
    ("turn on the light", "turn off the light"),
    ("turn it up to ten", "turn it up to two"),
    ("i can log in to my account", "i can't log in to my account"),
    ("it is now working for me", "it is not working for me"),
    ("ich habe eine Karte bekommen", "ich habe keine Karte bekommen"),
    ("send 15 euros", "send 16 euros"),
    ("send 15 euros", "send 51 euros"),
    ("send 15 euros", "send 150 euros"),
    ("send 15 euros", "send 1.5 euros"),
    ("send euros", "send 5 euros"),
    ("set it to 5 degrees", "set it to -5 degrees"),
    ("wake me at 7 am", "wake me at 7 pm"),
    ("wake me at 7am", "wake me at 7pm"),
    ("send $5", "send €5"),
    ("switch me to plan a", "switch me to plan b"),
    ("请帮我开客厅的灯", "请帮我关客厅的灯"),
    ("我想要这张卡", "我不想要这张卡"),
    ("👍", "👎"),
    ("no", "go"),
    ("?", "!"),
]


@pytest.mark.parametrize("pair", COPIES, ids=ascii)
def test_a_small_change_makes_a_near_copy(pair):
    found = near_copies(pair[:1], ["something else", pair[1]])

    assert found[["position", "exact"]].to_numpy().tolist() == [[1, False]]
    assert near_groups(pair).tolist() == [0, 0]


@pytest.mark.parametrize("pair", DIFFERENT, ids=ascii)
def test_a_change_of_meaning_makes_none(pair):
    for text, other in (pair, pair[::-1]):
        assert near_copies([text], [other])["position"].tolist() == [-1]
    assert near_groups(pair).tolist() == [0, 1]


def test_another_real_word_in_a_phrase_is_no_typo():
    assert near_copies(["lock card", "blck card"], ["block card", "lock door"])["position"].tolist() == [
        -1,
        0,
    ]


def test_the_closest_copy_wins_and_a_blank_has_none():
    texts = pd.Series(["hello", "HELLO", "hellp", "", None], index=[9, 8, 7, 6, 5])

    found = near_copies(texts, ["helo", "Hello!", "hello", ""])

    assert found.to_numpy().tolist() == [[2, 1, True], [1, 1, False], [1, 0.8, False], *[[-1, 0, False]] * 2]


def test_empty_lists_are_fine():
    assert near_copies(["a"], [])["position"].tolist() == [-1]
    assert [len(found) for found in (near_copies([], ["a"]), near_groups([]), nearest(["a"], []))] == [0] * 3


def test_the_search_finds_exactly_the_pairs_that_are_one_edit_apart():
    def edits(word):
        for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
            yield from (head + letter + rest for letter in ("", *"abc") for rest in (tail, tail[1:]))
            yield head + tail[1:2] + tail[:1] + tail[2:]

    words = ["".join(letters) for size in range(1, 6) for letters in itertools.product("abc", repeat=size)]

    found = {(words[a], words[b]) for a, b in zip(*one_edit_apart(words, words), strict=True)}

    assert found == {(word, other) for word in words for other in set(edits(word)) & set(words)}


def test_planted_copies_are_found():
    train, rng = nbw.demo.train().cases["text"].tolist(), random.Random(0)
    planted = [changed(text, CHANGES[row % 6], rng) for row, text in enumerate(rng.sample(train, 200))]

    assert (near_copies(planted, train)["position"] >= 0).sum() >= 196


def test_typos_of_one_text_share_its_group_and_a_chain_is_cut():
    typos = ["cancel my ordr", "hello", "cancl my order", "cancel my order", "Hello!"]
    chain = ["x" * step + "y" * (40 - step) for step in range(41)]

    assert near_groups(typos).tolist() == [0, 1, 0, 0, 1]
    assert 3 <= pd.Series(near_groups(chain)).value_counts().max() <= 5


def test_the_nearest_come_most_alike_first_and_strangers_not_at_all():
    among = ["book a train", "cancel my card", "I lost my card today", "weather"]

    found = nearest(["zzz", "lost my card", "Book a train!"], among, 2)

    assert found[["text", "position"]].to_numpy().tolist() == [[1, 2], [1, 1], [2, 0]]
    assert found["similarity"].iloc[-1] == 1
