"""Says why fewer cases came than were asked for, and what to try."""

from collections import Counter
from collections.abc import Sequence

from ...phrasing import counted, listed, quoted
from ...targets.base import Failure
from ...targets.chat import FILTERED

_NAMES_SHOWN = 3
_TOO_LONG = ("length", "not as asked", "empty", "timeout")


def is_moderated(failure: Failure) -> bool:
    return failure.kind == "filter" or FILTERED in failure.message


def is_final(failure: Failure) -> bool:
    """Whether the service has said no to this subject, so that it must not be asked about it again."""
    return is_moderated(failure) or failure.kind == "refusal"


def may_be_too_long(failure: Failure) -> bool:
    """Whether asking for fewer cases at once may help."""
    return failure.kind in _TOO_LONG


def failure_notes(failures: Sequence[tuple[str, Failure]]) -> list[str]:
    """Return a sentence for each way in which requests failed. Each failure comes with its subject's name."""
    groups: dict[str, list[tuple[str, Failure]]] = {}
    for name, failure in failures:
        groups.setdefault("filter" if is_moderated(failure) else failure.kind, []).append((name, failure))
    notes = []
    for kind, group in groups.items():
        names = listed(dict.fromkeys(quoted(name, 80) for name, _ in group), _NAMES_SHOWN)
        requests, said = f"{counted(len(group), 'request')} about {names}", group[0][1].message
        if kind == "filter":
            notes.append(
                f"Content moderation stopped {requests}. Reword or leave out what may read as harmful in the "
                "description, examples or files, or ask whoever runs the model to review its content filter."
            )
        elif kind == "refusal":
            notes.append(
                f"The model refused {requests}. Reword what it was given, or use another model. {said}"
            )
        elif kind == "length":
            notes.append(
                f"The reply was cut off in {requests}, so fewer cases were asked for at a time. If this goes "
                "on, raise max_tokens in the model's parameters, or its context size."
            )
        else:
            notes.append(f"{requests} failed. {said}")
    return notes


def sifting_notes(dropped: Counter[str], *, is_short: bool) -> list[str]:
    notes = []
    if dropped["repeats"]:
        notes.append(
            f"Left out {counted(dropped['repeats'], 'repeat')} of the suite, the training data or an earlier "
            "suggestion."
            + " The model keeps repeating itself: give it more to go on, raise temperature in its "
            "parameters, or use a larger model." * is_short
        )
    if dropped["unusable"]:
        notes.append(
            f"Left out {counted(dropped['unusable'], 'case')} that came blank or overlong, with a "
            "placeholder or with no answer."
            + " Give the model more to go on, or use a larger one."
            * is_short
        )
    if dropped["labels"]:
        notes.append(
            f"Left out {counted(dropped['labels'], 'entity label')} with an unknown name, or with words that "
            "are not in the utterance. Look for missing labels as you review."
        )
    return notes
