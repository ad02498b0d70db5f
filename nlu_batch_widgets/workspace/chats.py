"""Keeps a test chat as a suite and, if asked, as that suite's first run."""

from dataclasses import replace

from ..methods import COMPARE_MEANING, GENERAL_QUALITY, TEXT_SIMILARITY
from ..run import Run
from ..running import judge
from .built_in import BuiltIn
from .records import RunRecords


def keep_chat(
    workspace: RunRecords, chat: Run, *, evaluate: bool = False, target: object = None
) -> tuple[int, int | None]:
    """Store `Chat.run()`, and return the ids of the suite and of the run, if there is one.

    An evaluation scores the replies that the chat got: an agent that acts is not made to act again.
    """
    suite, model = chat.suite, None
    if suite.tests_answers:
        model = workspace.language_model()
        suite = replace(suite, methods=(GENERAL_QUALITY, COMPARE_MEANING) if model else (TEXT_SIMILARITY,))
        chat = judge(replace(chat, suite=suite), model, progress=False) if evaluate and model else chat
    train = target if isinstance(target, BuiltIn) else None
    # The built-in model answers in the words of the suite that taught it.
    stored = workspace.add_suite(suite, profile=train.training["train_profile"] if train else chat.profile)
    suite_id = workspace.suite_id(stored.name)
    return suite_id, workspace.add_run(replace(chat, suite=stored), train=train) if evaluate else None
