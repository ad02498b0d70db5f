"""Rasa's data, as one YAML file or a folder. Its domain, configuration and stories hold no cases."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import Problem, SuiteError
from ..phrasing import listed
from . import rasa_legacy
from .draft import Draft
from .finishing import check_count
from .records import find_key
from .source import Source, read_source

_NLU = re.compile(r"""(?:\A|[\r\n])["']?nlu["']? *:\s""", re.IGNORECASE)
_TEST_NAME = re.compile(r"(^|[/_.-])tests?[/_.-]", re.IGNORECASE)


def _is_nlu_yaml(source: Source) -> bool:
    if source.is_json:
        return isinstance(find_key(source.document, "nlu"), list)
    return source.is_yaml and bool(_NLU.search(source.text))


def _read_yaml(source: Source) -> Draft:
    from . import rasa_yaml

    return rasa_yaml.read(source)


_YAML = _is_nlu_yaml, _read_yaml
_READERS = {
    ".yml": _YAML,
    ".yaml": _YAML,
    ".md": (rasa_legacy.recognises_markdown, rasa_legacy.read_markdown),
    # Other JSON in a project is none of our business, even when it is broken.
    ".json": (lambda source: '"rasa_nlu_data"' in source.text, rasa_legacy.read_json),
}


def recognises(source: Source) -> bool:
    return isinstance(source.content, Path) or _is_nlu_yaml(source)


def read(source: Source) -> Draft:
    """Read one YAML file, or every file of NLU data in a folder and below it, in order of name."""
    if isinstance(source.content, Path):
        return _read_folder(source, source.content)
    draft = _read_yaml(source)
    if not len(draft.cases):
        raise source.error(
            "is Rasa YAML with no examples of intents; synonyms, regexes and lookups are not cases. Give the "
            'file with the "- intent:" blocks, or the whole folder.'
        )
    return draft


def _read_folder(source: Source, folder: Path) -> Draft:
    drafts: dict[str, Draft] = {}
    problems: list[Problem] = []
    cases = 0
    for path in _files(folder):
        name = path.relative_to(folder).as_posix()
        part = read_source(path, encoding=source.encoding)
        part.name = f"{source.name}/{name}"
        if (draft := _read_file(part, path.suffix.lower())) is not None:
            found = [*part.problems, *draft.problems]
            problems += [problem._replace(message=f"{name}: {problem.message}") for problem in found]
            drafts |= {name: draft} if len(draft.cases) else {}
            check_count(source, cases := cases + len(draft.cases))
    if not drafts:
        raise source.error(
            "is a folder with no Rasa examples of intents in it. Give a project's data folder, or a file."
        )
    whole = _joined(drafts, problems)
    tests = [name for name in drafts if _TEST_NAME.search(name)]
    if 0 < len(tests) < len(drafts):
        whole.note(
            f"The folder seems to mix test data ({listed(tests, 3)}) with training data, and all was read. "
            "Give a folder that holds only one of them."
        )
    return whole


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        # Hidden folders and virtual environments hold other people's sample projects.
        folders[:] = sorted(
            name for name in folders if name[0] != "." and not Path(parent, name, "pyvenv.cfg").exists()
        )
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in _READERS and path.is_file())


def _read_file(part: Source, suffix: str) -> Draft | None:
    recognise, read_file = _READERS[suffix]
    try:
        recognised = recognise(part)
    except SuiteError:
        if re.search(rb"nlu|intent:", part.content if isinstance(part.content, bytes) else b""):
            raise
        return None
    return read_file(part) if recognised else None


def _joined(drafts: dict[str, Draft], problems: list[Problem]) -> Draft:
    parts = list(drafts.values())
    sizes = np.array([len(part.cases) for part in parts])
    labels = [
        part.entities.assign(case=part.entities["case"] + before)
        for part, before in zip(parts, np.cumsum(sizes) - sizes, strict=True)
    ]
    files = np.repeat(np.array(list(drafts), object), sizes)
    whole = Draft(
        pd.concat([part.cases for part in parts]).assign(file=pd.array(files, "str")),
        np.concatenate([part.rows for part in parts]),
        "line" if all(part.unit == "line" for part in parts) else "case",
        pd.concat(labels),
        problems,
        files=files,
    )
    whole.rejected = np.concatenate([part.rejected for part in parts])
    return whole
