"""Writes the same orders in each vendor's format, without our writers."""

import json
from typing import NamedTuple


class Order(NamedTuple):
    """An utterance in three parts. The middle one, if there is one, is labelled `Drink`."""

    before: str
    drink: str
    after: str
    intent: str

    @property
    def text(self):
        return self.before + self.drink + self.after


ORDERS = [
    Order("a ", "café crème", " please", "Order"),
    Order("no", "", "", "Deny"),
    Order("", "tea", " for José", "Order"),
    Order("007", "", "", "None"),
]


def units(text):
    return len(text.encode("utf-16-le")) // 2


def dumped(document):
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


def records(orders, label, intent="intent", entities="entities"):
    return [{"text": o.text, intent: o.intent, entities: [label(o)] if o.drink else []} for o in orders]


def luis_cases(orders, name="entity", first="startPos", last="endPos", **keys):
    return records(
        orders, lambda o: {name: "Drink", first: units(o.before), last: units(o.before + o.drink) - 1}, **keys
    )


def luis_examples(orders):
    label_keys = "entityName", "startCharIndex", "endCharIndex"
    return dumped(luis_cases(orders, *label_keys, intent="intentName", entities="entityLabels"))


def clu_cases(orders):
    return records(
        orders, lambda o: {"category": "Drink", "offset": units(o.before), "length": units(o.drink)}
    )


def clu_project(orders):
    header = {"projectFileVersion": "2022-05-01", "stringIndexType": "Utf16CodeUnit"}
    return dumped(header | {"assets": {"utterances": clu_cases(orders)}})


def nludevops(orders):
    def label(o):
        return {"entityType": "Drink", "matchText": o.drink, "matchIndex": o.before.count(o.drink)}

    return dumped(records(orders, label))


def rasa_json(orders):
    def label(o):
        return {"entity": "Drink", "start": len(o.before), "end": len(o.before + o.drink), "value": o.drink}

    return dumped({"rasa_nlu_data": {"common_examples": records(orders, label)}})


def marked(orders, heading, bullet, label):
    lines, intent = [], None
    for o in orders:
        if o.intent != intent:
            lines.append(heading.format(intent := o.intent))
        lines.append(bullet + o.before + (label.format(o.drink) if o.drink else "") + o.after)
    return "\n".join(lines) + "\n"


def rasa_yaml(orders):
    return 'version: "3.1"\nnlu:\n' + marked(orders, "- intent: {}\n  examples: |", "    - ", "[{}](Drink)")


def conll(orders):
    lines = []
    for o in orders:
        lines += [f"# text = {o.text}", f"# intent = {o.intent}"]
        lines += [f"{word}\tO" for word in o.before.split()]
        lines += [f"{word}\t{'I' if n else 'B'}-Drink" for n, word in enumerate(o.drink.split())]
        lines += [*(f"{word}\tO" for word in o.after.split()), ""]
    return "\n".join(lines)


def dialogflow(orders):
    rows = [f"Start,{o.text},{o.intent},{ {'Drink': o.drink} if o.drink else '' }\n" for o in orders]
    return "flow_display_name,utterance,expected_intent,expected_parameters\n" + "".join(rows)


WRITERS = {
    "luis-batch": lambda orders: dumped(luis_cases(orders)),
    "luis-app": lambda orders: dumped({"luis_schema_version": "7.0.0", "utterances": luis_cases(orders)}),
    "luis-examples": luis_examples,
    "lu": lambda orders: marked(orders, "\n# {}", "- ", "{{@Drink={}}}"),
    "clu-project": clu_project,
    "clu-utterances": lambda orders: dumped(clu_cases(orders)),
    "rasa-yaml": rasa_yaml,
    "rasa-json": rasa_json,
    "rasa-markdown": lambda orders: marked(orders, "\n## intent:{}", "- ", "[{}](Drink)"),
    "nludevops": nludevops,
    "dfcx-eval-csv": dialogflow,
    "conll": conll,
}
