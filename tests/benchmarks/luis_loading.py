"""Loading 100,000 LUIS cases against `json.loads` plus jsonschema, then the other vendors' formats.

Run with `python -m tests.benchmarks.luis_loading`.
"""

import json
import random
from importlib.resources import files

from jsonschema import Draft202012Validator

from tests.benchmarks.timing import median_seconds, show
from tests.formats.support import run_of, suite_of
from tests.formats.vendor_files import WRITERS, Order, luis_cases

CASES = 100_000
SCHEMA = json.loads((files("nlu_batch_widgets.formats") / "schemas" / "luis-batch.json").read_text("utf-8"))
# The bare list alone, since trying both of the schema's forms would slow the peer.
VALIDATOR = Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": "#/$defs/cases"})
FAULTS = [
    lambda case: case.pop("text"),
    lambda case: case.pop("intent"),
    lambda case: case.update(text=7),
    lambda case: case.update(entities="tea"),
    lambda case: case["entities"].append({"entity": "Drink", "startPos": "0", "endPos": 1}),
    lambda case: case["entities"].append({"entity": "Drink", "startPos": 0, "endPos": 1.5}),
    lambda case: case["entities"].append({"entity": "Drink", "startPos": 0}),
]


def orders():
    """Distinct utterances of about ten words in 50 intents; two in three have a label."""
    rng = random.Random(0)
    words = [f"word{number}" for number in range(2_000)]

    def some(most):
        return " ".join(rng.choices(words, k=rng.randint(1, most)))

    return [
        Order(
            f"{some(8)} ", some(2) if number % 3 else "", f" {some(5)} {number}", f"Intent{number // 2_000}"
        )
        for number in range(CASES)
    ]


def refused_by_jsonschema(content):
    return {error.absolute_path[0] + 1 for error in VALIDATOR.iter_errors(json.loads(content))}


def against_jsonschema(made):
    cases = luis_cases(made)
    content = json.dumps(cases).encode()
    peer = median_seconds(lambda: refused_by_jsonschema(content), 3)
    ours = median_seconds(lambda: suite_of(content))
    show("json.loads and jsonschema", f"{peer:.2f} s")
    show("load_suite", f"{ours:.2f} s")
    show("Times faster", f"{peer / ours:.1f}", "5 or more", peer / ours >= 5)

    for number, case in enumerate(random.Random(1).sample(cases, 700)):
        FAULTS[number % len(FAULTS)](case)
    content = json.dumps(cases).encode()
    problems = suite_of(content, skip_invalid=True).problems
    refused = set(problems["row"][problems["severity"] == "error"])
    same = refused == refused_by_jsonschema(content)
    show("Cases refused, of 700 spoiled", f"{len(refused)}", "the same as jsonschema", same)


def other_formats(made):
    for name, write in WRITERS.items():
        content = write(made).encode()
        show(name, f"{median_seconds(lambda content=content: suite_of(content), 3):.2f} s")
    suite = suite_of(WRITERS["luis-batch"](made))
    stats = [{"text": o.text, "labeledIntentName": o.intent, "predictedIntentName": o.intent} for o in made]
    results = {
        "luis-results, with the suite": json.dumps({"utterancesStats": stats}),
        "nludevops results, every text reworded": WRITERS["nludevops"](
            [o._replace(before=o.before.capitalize(), after=f"{o.after}.") for o in made]
        ),
    }
    for name, content in results.items():
        show(name, f"{median_seconds(lambda content=content: run_of(content, suite=suite), 3):.2f} s")


if __name__ == "__main__":
    against_jsonschema(made := orders())
    other_formats(made)
