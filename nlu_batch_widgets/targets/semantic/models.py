"""Pretrained models, by name from the Hugging Face hub or from a folder.

An object here holds only its model's name, so it pickles small, and each process loads a model once.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...errors import TargetError
from ...frames import Array
from ...phrasing import quoted
from ...prediction import optional_text

Source: TypeAlias = str | os.PathLike[str]

EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
INFERENCE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

_DATA_FILES = ["*.json", "*.txt", "*.model", "*.safetensors"]
_VERDICTS = ("entailment", "neutral", "contradiction")
# A tokenizer can't serve two threads at once, and one call to a model already uses every core.
_IN_USE = RLock()


class _Pretrained:
    _loader: str

    def __init__(self, source: Source, needed_by: str) -> None:
        if not isinstance(source, str | os.PathLike) or not os.fspath(source):
            raise TypeError(f"{needed_by} takes a model's name or folder, and got {quoted(source)}.")
        if find_spec("sentence_transformers") is None:
            raise TargetError(
                f"{needed_by} needs the semantic extra. "
                'Install it with pip install ".[semantic]" in a clone of nlu-batch-widgets.'
            )
        path = Path(source).expanduser()
        is_folder = path.is_dir()
        if not is_folder and (not isinstance(source, str) or path.is_absolute() or source.startswith(".")):
            raise TargetError(f"{needed_by} can't find the model's folder, {path.absolute()}.")
        # An executor's worker may have another working directory.
        self._source = str(path.resolve() if is_folder else source)
        self.name = path.resolve().name if is_folder else path.name

    @contextmanager
    def _model(self) -> Iterator[Any]:
        with _IN_USE:
            yield _load(self._loader, self._source)


class Embedder(_Pretrained):
    _loader = "SentenceTransformer"

    def vectors(self, texts: Sequence[str]) -> Array:
        """Return a vector of length 1 for each text, and of zeros for a blank one."""
        with self._model() as model:
            storable = [optional_text(text) for text in texts]
            vectors = model.encode(storable, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors * [[bool(text.strip())] for text in texts], np.float32)


def chosen_embedder(semantic: bool | Source, needed_by: str) -> Embedder | None:
    """Return what a `semantic=` argument asks for: no model, the usual one, or one by its name or folder."""
    return (
        None if semantic is False else Embedder(EMBEDDING_MODEL if semantic is True else semantic, needed_by)
    )


class Reading(NamedTuple):
    """The chances that one text implies another, leaves it open, and contradicts it."""

    implies: float
    neutral: float
    contradicts: float


class Inference(_Pretrained):
    """A natural language inference model."""

    _loader = "CrossEncoder"

    def read(self, premise: str, conclusion: str) -> Reading:
        with self._model() as model:
            columns = {label.casefold(): number for number, label in model.config.id2label.items()}
            if set(columns) != set(_VERDICTS):
                raise TargetError(
                    f"The model {quoted(self.name)} is not an inference model: it needs the labels "
                    f"entailment, neutral and contradiction, as {INFERENCE_MODEL} has."
                )
            [chances] = model.predict([(premise, conclusion)], apply_softmax=True, show_progress_bar=False)
        return Reading(*(float(chances[columns[verdict]]) for verdict in _VERDICTS))


@lru_cache(maxsize=4)
def _load(loader: str, source: str) -> Any:
    import sentence_transformers
    from huggingface_hub import snapshot_download

    try:
        folder = source if Path(source).is_dir() else snapshot_download(source, allow_patterns=_DATA_FILES)
        _refuse_pickles(Path(folder))
        # Half precision, which some models are saved in, is many times slower on a CPU.
        settings = {"use_safetensors": True, "dtype": "float32"}
        return getattr(sentence_transformers, loader)(folder, trust_remote_code=False, model_kwargs=settings)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise TargetError(
            f"The model {quoted(source, 200)} can't be loaded. {cause}. Give the name of a model on the "
            "Hugging Face hub, or a folder that holds one, with safetensors weights and no code of its own."
        ) from error


def _refuse_pickles(folder: Path) -> None:
    """The layers that follow the transformer would fall back on a pickle, whatever the settings say."""
    for weights in folder.rglob("pytorch_model.bin"):
        if not weights.with_name("model.safetensors").exists():
            raise ValueError(f"{weights.relative_to(folder)} is a pickle, and those are never opened")
