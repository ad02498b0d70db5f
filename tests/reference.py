"""Writes docs/reference.md from the docstrings: python -m tests.reference. A test keeps the page current."""

import inspect
import re
from functools import cached_property
from pathlib import Path

import nlu_batch_widgets as nbw

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
GROUPS = {
    "Suites and runs": "load_suite Suite load_run run_suite judge Run Prediction Entity",
    "Scoring": "score Report",
    "Targets": "Baseline targets.ZeroShot targets.Rasa targets.Kore targets.CLU targets.DirectLine "
    "targets.OpenAIChat targets.Http",
    "Analysis": "compare leaderboard tune_threshold audit what_to_train cross_validate",
    "Gates": "check_gates assert_gates",
    "New cases": "Generator training_suite load_log find_themes",
    "Workspace and widgets": "Workspace Explorer Workbench",
    "Errors": "SuiteError TargetError",
}
# Our own packages call these. Listing them would make each a promise.
FOR_OUR_OWN_USE = """
    has_its_first_rows earlier_turns tests_the_same require_labels training stopped rescored span wordings
    account masking suite_of for_visitors trained_targets add_loaded latest_revision save_edited free_name
    choices is_new progress_of_suite drop_if_undone declared_names declaring_targets latest_run_taught_by
    start_each warm_up training_suites gated baseline about_run about_suite suite_id add_new_cases
"""
INTRODUCTION = """\
# API reference

Every public name of `import nlu_batch_widgets as nbw`, with what it returns. `help()` gives the types, and
each member in full. The columns of the frames are on the pages of the [manual](../README.md#manual).
"""


def is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.startswith(nbw.__name__)


def call_of(name, function):
    """Return a signature with no types, and with only the defaults that a user could write."""
    parts, starred = [], False
    for parameter in inspect.signature(function).parameters.values():
        starred |= parameter.kind is parameter.VAR_POSITIONAL
        if parameter.kind is parameter.KEYWORD_ONLY and not starred:
            parts, starred = [*parts, "*"], True
        bare = str(parameter.replace(annotation=parameter.empty, default=parameter.empty))
        default = repr(parameter.default).replace("'", '"')
        if parameter.default is not parameter.empty:
            bare += "=…" if "<" in default or len(default) > 20 else f"={default}"
        parts += [bare] * (bare != "self")
    return f"{name}({', '.join(parts)})"


def markdown_of(docstring):
    text = re.sub(r"\n {8}(?=\S)", " ", inspect.cleandoc(docstring))
    text = re.sub(r"^ {4}(\w+): ", r"- `\1`: ", text, flags=re.MULTILINE)
    return re.sub(r"^Raises:\n", "It raises:\n\n", text.replace("Args:\n", ""), flags=re.MULTILINE)


def first_paragraph(docstring):
    return " ".join(docstring.split("\n\n")[0].split()).replace("|", r"\|")


def members_of(kind):
    """Yield the documented attributes and methods that our own classes give it."""
    found = {}
    for base in filter(is_ours, reversed(kind.__mro__)):
        source = inspect.getsource(base)
        described = r'^(?: {4}| {8}self\.)([a-z]\w*)\b[^\n(]*(?:=.*)?\n +"""((?s:.*?))"""'
        found |= {
            name: (name, text) for name, text in re.findall(described, source, re.MULTILINE) if name != "def"
        }
        for name, member in vars(base).items():
            if name.startswith("_") or not member.__doc__:
                continue
            if inspect.isfunction(member):
                found[name] = call_of(name, member), member.__doc__
            elif isinstance(member, property | cached_property):
                found[name] = name, member.__doc__
    return [
        f"| `{shown}` | {first_paragraph(text)} |"
        for name, (shown, text) in found.items()
        if name not in FOR_OUR_OWN_USE.split()
    ]


def table_of(kind):
    rows = members_of(kind)
    return ["\n".join(["| Member | What |", "|---|---|", *rows])] if rows else []


def returned_by(function):
    kind = inspect.signature(function).return_annotation
    return function.__globals__.get(kind) if isinstance(kind, str) else kind


def entry(name, listed):
    thing = getattr(nbw.targets if "." in name else nbw, name.rpartition(".")[2])
    is_made_for_users = name in ("Suite", "Run", "Report", "SuiteError", "TargetError")
    parts = [
        f"### {name}",
        *[f"`{call_of(name, thing)}`"] * (not is_made_for_users),
        markdown_of(thing.__doc__),
    ]
    if inspect.isclass(thing):
        return parts + ([] if "." in name else table_of(thing))
    kind = returned_by(thing)
    if is_ours(kind) and kind.__name__ not in listed:
        listed.add(kind.__name__)
        parts += [f"It returns a `{kind.__name__}`:".replace("a `A", "an `A"), *table_of(kind)]
    return parts


def page():
    listed, parts = set(nbw.__all__), [INTRODUCTION.rstrip()]
    for title, names in GROUPS.items():
        parts += [f"## {title}", *(part for name in names.split() for part in entry(name, listed))]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
