"""`Generator`: the kinds of case that a language model can be asked for."""

import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from ...errors import SuiteError, TargetError
from ...methods import COMPARE_MEANING, GENERAL_QUALITY
from ...phrasing import quoted
from ...running.progress import Progress
from ...suite import Suite
from ...targets.openai_chat import OpenAIChat
from ..knowledge import Knowledge, read_knowledge
from . import prompts, shares
from .bot import Bot, Examples, Named, described
from .review import Review
from .rounds import Batch, Rounds
from .subjects import Subject

_EXAMPLES_KEPT = 30
_MOST_NAMES = 200
_LONGEST_DESCRIPTION = 8_000
_QUALITY = {"methods": (GENERAL_QUALITY,)}


class Generator:
    """Has a language model suggest cases, which then wait in `review`. Call again for more.

    Args:
        model: A `targets.OpenAIChat`, such as `Workspace.language_model()`.
        suite: The suite that they are for. It gives intents, entities and examples, and is never repeated.
        train: The bot's training data, one suite or several, used in the same way.
        bot: What else is known of the bot.
        review: Earlier suggestions and rejections, which are never repeated either.
        progress: False for no bar, or a function that is told how many are made and how many are wanted.
        stop: Set it, from any thread, to end with what has been made. So does Ctrl-C.
    """

    def __init__(
        self,
        model: OpenAIChat | None,
        suite: Suite | None = None,
        *,
        train: Suite | Sequence[Suite] = (),
        bot: Bot | None = None,
        review: Review | None = None,
        progress: Progress = None,
        stop: threading.Event | None = None,
    ) -> None:
        self._model = require_model(model)
        own = Suite(pd.DataFrame({"text": []}, dtype="str")) if suite is None else suite
        self._suites = [own, *(train if isinstance(train, list | tuple) else [train])]
        if not all(isinstance(each, Suite) for each in self._suites):
            raise TypeError("suite and train must each be a Suite, from load_suite.")
        self._progress, self._stop = progress, stop or threading.Event()
        self.bot, self.review = bot or Bot(), review or Review()
        self._examples = Examples(self._suites, self.bot)

    def __repr__(self) -> str:
        return f"<Generator with {self._model.name!r}: {self.review!r}>"

    @property
    def intents(self) -> list[str]:
        """The intents of the suite, the training data and the bot, without those that mean no intent."""
        return self._examples.intents

    def utterances(self, intents: str | Named | None = None, count: int = 10) -> Batch:
        """Write `count` utterances for each of these intents, or of all. A new one needs a description."""
        subjects = []
        for intent, meaning in self._examples.chosen(intents).items():
            entities = self._examples.entities_of(intent)
            task = prompts.LABELLED_UTTERANCES if entities else prompts.PLAIN_UTTERANCES
            about = self._about_intent(f"intent {intent}", task, intent, meaning, label=intent)
            subjects.append(replace(about, entities=entities))
        return self._each(subjects, count)

    def near_misses(self, intents: str | Named | None = None, count: int = 5) -> Batch:
        """Write, for each intent, `count` messages that only sound like it. They expect no intent."""
        chosen = self._examples.chosen(intents)
        label = self._examples.no_intent_name()
        subjects = [
            self._about_intent(f"near miss of {intent}", prompts.NEAR_MISSES, intent, meaning, label=label)
            for intent, meaning in chosen.items()
        ]
        return self._each(subjects, count)

    def out_of_scope(self, count: int = 10, *, description: str = "") -> Batch:
        """Write messages that the bot is not meant for. They expect no intent."""
        data = {"chatbot": description.strip() or self._description(), "intents": self.intents[:_MOST_NAMES]}
        if not any(data.values()):
            raise SuiteError(
                "Nothing says what the bot is for, so nothing can be out of its scope. Describe the bot, "
                "choose training data, or first add cases with intents."
            )
        fields = {"intent": self._examples.no_intent_name()}
        subject = Subject("out of scope", prompts.OUT_OF_SCOPE, data, prompts.MESSAGE_STYLES, fields)
        return self._each([subject], count)

    def quick_set(
        self, description: str = "", instructions: str = "", capabilities: Named = (), count: int = 10
    ) -> Batch:
        """Write questions for an agent, tested by General quality. What is left out comes from `bot`."""
        able = list(described(capabilities or self.bot.capabilities).items())[:_MOST_NAMES]
        agent = {
            "description": (description.strip() or self.bot.description)[:_LONGEST_DESCRIPTION],
            "instructions": (instructions.strip() or self.bot.instructions)[:_LONGEST_DESCRIPTION],
            "capabilities": [": ".join(filter(None, pair)) for pair in able],
        }
        if not (data := {name: part for name, part in agent.items() if part}):
            raise SuiteError(
                "Nothing says what the agent does. Give its description, instructions or capabilities, or "
                "declare them for a target in nlu-batch.toml and choose that target."
            )
        name = "description of the agent"
        subject = Subject(name, prompts.QUICK_SET, {"chatbot": data}, prompts.QUESTION_STYLES, _QUALITY)
        return self._each([subject], count)

    def from_topics(self, topics: str | Named = (), count: int = 20) -> Batch:
        """Write `count` questions in all, with answers, shared evenly among these topics or the bot's.

        The facts that are given with a topic, as in `{"Pets": "Dogs travel free."}`, are its passage.
        """
        subjects = [
            self._about_passage(f"topic {topic}", facts, topic=topic)
            if facts
            else Subject(
                f"topic {topic}",
                prompts.TOPIC,
                {"chatbot": self._description(), "topic": topic},
                prompts.QUESTION_STYLES,
                _QUALITY,
                wants_answers=True,
            )
            for topic, facts in described(topics or self.bot.topics).items()
        ]
        if not subjects:
            raise SuiteError(
                "There is no topic. Give some, or declare topics for a target in nlu-batch.toml."
            )
        earlier = Counter(each.generated_from for each in self.review.everything())
        return self._made(shares.fixed(shares.evenly(subjects, _checked(count), earlier)), count)

    def from_knowledge(self, sources: Any, count: int = 20) -> Batch:
        """Write `count` questions from all over some files, each with its answer and its passage.

        Args:
            sources: Paths, folders or open binary files, or what `read_knowledge` made of them.
        """
        _checked(count)
        knowledge = sources if isinstance(sources, Knowledge) else read_knowledge(sources)
        subjects = []
        for passage in knowledge.passages.fillna("").to_dict("records"):
            name = ", ".join(filter(None, [passage["file"], passage["place"]]))
            subjects.append(self._about_passage(name, passage["text"], found_in=name))
        used = {each.source_passage for each in self.review.everything()}
        if self._suites[0].tests_answers:
            used.update(self._suites[0].cases["source_passage"].dropna().unique())
        covered = [place for place, text in enumerate(knowledge.passages["text"]) if text in used]
        notes = [problem.message for problem in knowledge.problems]
        return self._made(shares.spread_over(subjects, count, knowledge.spread, covered), count, notes)

    def _description(self) -> str:
        return (self.bot.description or self._suites[0].description)[:_LONGEST_DESCRIPTION]

    def _about_intent(self, name: str, task: str, intent: str, meaning: str, *, label: str) -> Subject:
        others = [other for other in self.intents if other != intent][:_MOST_NAMES]
        data = {"chatbot": self._description(), "intent": intent, "meaning": meaning, "other_intents": others}
        examples = self._examples.of(intent, _EXAMPLES_KEPT)
        return Subject(name, task, data, prompts.MESSAGE_STYLES, {"intent": label}, examples)

    def _about_passage(self, name: str, passage: str, **data: str) -> Subject:
        fields = {"source_passage": passage, "methods": (GENERAL_QUALITY, COMPARE_MEANING)}
        data["passage"] = passage
        return Subject(name, prompts.PASSAGE, data, prompts.QUESTION_STYLES, fields, wants_answers=True)

    def _each(self, subjects: Sequence[Subject], count: int) -> Batch:
        return self._made(shares.fixed(dict.fromkeys(subjects, _checked(count))), count * len(subjects))

    def _made(self, sharing: shares.Shares, wanted: int, notes: Sequence[str] = ()) -> Batch:
        progress = self._progress
        # With disable=None, a log file gets no bar.
        disable = None if progress is None else progress is not True
        with tqdm(desc="Generating", total=wanted, unit=" cases", disable=disable) as bar:

            def go_on(made: int) -> bool:
                bar.update(made - bar.n)
                if callable(progress):
                    progress(made, wanted)
                return not self._stop.is_set()

            rounds = Rounds(self._model.as_writer(), self._model.pace, self.review, self._suites, go_on)
            return rounds.batch(sharing, wanted, notes)


def require_model(model: object) -> OpenAIChat:
    if not isinstance(model, OpenAIChat):
        raise TargetError(
            "Generating cases needs a language model. Add an [llm] table to nlu-batch.toml, with the url and "
            'model of any OpenAI-compatible server, such as url = "http://localhost:11434/v1" and model = '
            '"llama3.2", and key_env if it wants a key. In Python, give targets.OpenAIChat(url, model=…).'
        )
    return model


def _checked(count: int) -> int:
    if isinstance(count, bool) or not isinstance(count, Integral) or count < 1:
        raise SuiteError(f"The number of cases must be a whole number from 1 up, not {quoted(count)}.")
    return int(count)
