"""The built-in model as users meet it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...errors import Remedy, SuiteError
from ...phrasing import counted, quoted
from ...prediction import Prediction
from ...suite import Suite
from ..candidates import TEXTS_AT_ONCE, Ranking, batches
from ..semantic.models import Source, chosen_embedder
from .answers import Answerer, read_replies
from .entities import EntityExtractor
from .examples import Example, read_examples
from .intents import IntentClassifier


class Baseline:
    """An intent classifier and entity extractor, trained on a suite in seconds. The same suite gives the
    same model.

    Labels that mean "no intent" are one more class. Unlabelled and trait cases teach entities only.
    Trained on questions with an `expected_response`, it also replies with the best match, or declines.

    Args:
        semantic: Also use what the texts mean, through pretrained embeddings: True, or a model's name on
            the Hugging Face hub, or its folder. Needs the `semantic` extra.

    Raises:
        SuiteError: If the suite has no intent, entity or answer to learn.
        TargetError: If the embedding model can't be loaded.
    """

    name = "Baseline"

    intents: tuple[str, ...]
    """The intents that it can predict, each as the training suite first spells it."""

    entities: tuple[str, ...]
    """The names of the entities that it can find."""

    answers: tuple[str, ...]
    """The responses that it can give, besides declining."""

    train: Suite | None
    """The suite that it learned from. A copy sent to another process goes without."""

    def __init__(self, train: Suite, *, semantic: bool | Source = False) -> None:
        if not isinstance(train, Suite):
            raise TypeError(
                f"Baseline is trained on a Suite, and got a {type(train).__name__}. "
                "Load the file or DataFrame first: Baseline(load_suite(...))."
            )
        if embedder := chosen_embedder(semantic, "Baseline(semantic=…)"):
            self.name = f"Baseline with {embedder.name}"
        examples = [example for example in read_examples(train) if example.text.strip()]
        labelled = [(example.text, example.intent) for example in examples if example.intent is not None]
        self._classifier = IntentClassifier(labelled, embedder) if labelled else None
        self._guess_missing_intents(examples)
        self._extractor = EntityExtractor(examples)
        self.intents = self._classifier.names if self._classifier else ()
        self.entities = self._extractor.names
        replies = read_replies(train)
        self._answerer = Answerer(replies, embedder) if replies else None
        self.answers = self._answerer.answers if self._answerer else ()
        if not (self.intents or self.entities or self.answers):
            raise SuiteError(
                f"Baseline has nothing to learn from {quoted(train.name)} ({counted(len(train), 'case')}): "
                "no utterance has an intent, an answer, or an entity label that can be found in its text.",
                remedy=Remedy(
                    "suite",
                    "If the intents are in a column that was not recognised, name it: "
                    'columns={"intent": ...}.',
                    "Label its cases, or choose another suite to learn from.",
                ),
            )
        self.train = replace(train)
        self._trained_on = f"{counted(len(train), 'case')} of {train.name!r}"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"train": None}

    def __repr__(self) -> str:
        intents = counted(len(self.intents), "intent")
        entities = counted(len(self.entities), "entity", "entities")
        answers = f"{counted(len(self.answers), 'answer')}, " if self.answers else ""
        return f"<{self.name}: {answers}{intents} and {entities}, from {self._trained_on}>"

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Return a prediction for each text, with its five likeliest intents, its entities and its response.

        A text that has nothing in common with the training cases gets no intent, at confidence 0. With
        embeddings, that is only a blank one.
        """
        return [prediction for batch in batches(texts) for prediction in self._predict(batch)]

    def _predict(self, texts: list[str]) -> list[Prediction]:
        rankings: list[Ranking] = self._classifier.rank(texts) if self._classifier else [[] for _ in texts]
        unranked = (None, 0.0 if self._classifier else None)
        winners = [ranking[0] if ranking else unranked for ranking in rankings]
        entities = self._extractor.extract(texts, [intent for intent, _ in winners])
        predictions = [
            Prediction(intent, confidence, found, ranking)
            for (intent, confidence), found, ranking in zip(winners, entities, rankings, strict=True)
        ]
        if self._answerer:
            for prediction, reply in zip(predictions, self._answerer.reply(texts), strict=True):
                prediction.response, prediction.sources, prediction.capabilities = reply
        return predictions

    def _guess_missing_intents(self, examples: list[Example]) -> None:
        """Give unlabelled cases the intent they would be predicted to have, as that picks their tagger."""
        if self._classifier is None or not any(example.labels for example in examples):
            return
        unlabelled = [example for example in examples if example.intent is None]
        for start in range(0, len(unlabelled), TEXTS_AT_ONCE):
            batch = unlabelled[start : start + TEXTS_AT_ONCE]
            rankings = self._classifier.rank([example.text for example in batch])
            for example, ranking in zip(batch, rankings, strict=True):
                example.intent = ranking[0][0] if ranking else None
