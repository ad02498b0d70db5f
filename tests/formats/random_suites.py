"""Seeded random suites, full of the characters that break writers."""

import nlu_batch_widgets as nbw
from nlu_batch_widgets.formats import versions
from tests.formats.support import file_of

WORDS = [
    "tea",
    "Oslo",
    "🙂",
    "👩‍👩‍👧",
    "e\u0301",
    "茶",
    '"',
    "it's",
    "007",
    "NA",
    "=1+1",
    "+44",
    "#",
    "\\u0041",
]
SYNTAX = [*"[](){}|:>,;/\\-'", "||", ">>", "trait:", "[a](b)", '[a]{"entity": "b"}', "[a][b]", "_x000D_"]
SPACES = [" ", " ", "\n", "\r\n", "\r", "\t", "\u2028", "\x85", "\xa0", "\x1b", "\ufeff"]
NAMES = ["Order", "Pay bill", "no", "1e3", "Total", "天气", "a.b", 'say "hi"']


def suite_with(cases, **head):
    return nbw.load_suite(file_of(versions.label(versions.SUITE) | head | {"cases": cases}))


def any_text(random):
    text = "".join(random.choices(WORDS + SYNTAX + SPACES, k=random.randint(1, 5)))
    return text if text.strip() else "tea"


def any_name(random):
    return random.choice([*NAMES, "oos", *(any_text(random).strip() for _ in range(3))])


def wild_case(random):
    """Anything that a suite can hold."""

    def rarely(fields):
        return {key: value for key, value in fields.items() if random.random() < 0.08}

    def some(make):
        return [make(random) for _ in range(random.randint(1, 3))]

    def label():
        if random.random() < 0.75:
            first, last = sorted(random.choices(edges, k=2))
            value = random.choice([any_text(random), text[first : last + 1], "", 2, [1, "a"], {"a": 1}])
            core = {"start": first, "end": last + 1} | rarely({"value": value})
        else:
            core = {"value": any_text(random), "syntax": random.choice(["kore", "text"])}
            core |= rarely({"other_values": some(any_text)})
        details = {"role": any_name(random), "group": any_name(random), "parent": random.choice(NAMES)}
        return {"name": any_name(random)} | core | rarely(details)

    text, intent = ("two teas", "Order") if random.random() < 0.2 else (any_text(random), any_name(random))
    edges = [index for index, character in enumerate(text) if not character.isspace()]
    case = {"text": text, "fully_labelled": random.random() < 0.5}
    case["entities"] = [label() for _ in range(random.choice([0, 1, 1, 2, 3]))]
    if random.random() < 0.95:
        case |= {"intent": intent} | rarely({"other_intents": some(any_name)})
    lists = {column: some(any_name) for column in ("traits", "parent_intents", "entity_order")}
    return case | rarely(lists | {"id": any_name(random), "channel": any_text(random)})


def span_case(random):
    """Awkward characters, with labels on whole words: every format with spans must hold it."""
    text, labels = "", []
    for word in random.choices([*WORDS, *"(){}|:>,"], k=random.randint(1, 6)):
        text += random.choice([" ", " ", " ", "\n", "\r\n", "\t", "\u2028"]) if text else ""
        if random.random() < 0.5:
            labels.append({"name": random.choice(NAMES), "start": len(text), "end": len(text) + len(word)})
        text += word
    return {"text": text, "intent": random.choice(NAMES), "entities": labels}


def kore_case(random):
    """All that Kore's syntax can say."""

    def names():
        return random.sample(NAMES, random.randint(0, 2))

    labels = []
    for name in names():
        value, *others = dict.fromkeys(any_text(random).strip() for _ in range(random.randint(1, 3)))
        labels.append({"name": name, "value": value, "other_values": others, "syntax": "kore"})
    expected = {"intent": random.choice(NAMES), "other_intents": names()}
    expected = random.choice([expected, {"traits": ["Issue", "Card type"]}])
    context = {"parent_intents": names(), "entity_order": names()}
    return {"text": f"{any_text(random)}{random.random()}", "entities": labels} | expected | context
