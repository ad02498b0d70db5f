"""Reads `nlu-batch.toml`, the only place besides Python from which addresses and code come."""

import importlib
import inspect
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from ..errors import TargetError
from ..formats import load_suite
from ..phrasing import listed, quoted
from ..running.plans import NamedTarget, Relay
from ..targets import SECRET_SETTINGS, SERVICES
from ..targets.base import PACE_SETTINGS, Profile, Service, checked_pace
from ..targets.secrets import without_secrets
from ..targets.web.settings import reject_unknown, secret_from

FILE = "nlu-batch.toml"
DEVELOPMENT, PUBLISHED = "development", "published"
BUILT_IN, CROSS_VALIDATION = "built-in", "cross-validation"

_HEADINGS = ("targets", "profiles", "llm", "gates")
# What can't be asked of a bot, so may be declared for any target.
_ONLY_DECLARED = ("train", "description", "instructions", "capabilities", "topics")
_DECLARED = ("intents", "entities", *_ONLY_DECLARED)
# For each type that is no service: the setting that it needs, then those that it may have.
_LOCAL_TYPES = {"python": ("function",), "baseline": ("train", "semantic"), "zero_shot": ("intents", "model")}

Table = dict[str, Any]


class Settings:
    def __init__(self, folder: Path, *, for_visitors: bool = False) -> None:
        self._folder = folder
        try:
            self._document = tomllib.loads((folder / FILE).read_text("utf-8-sig"))
        except FileNotFoundError:
            self._document = {}
        except (ValueError, RecursionError) as error:
            raise TargetError(f"{FILE} is not valid TOML in UTF-8: {error}.") from None
        self._targets, self._profiles = self._tables_under("targets"), self._tables_under("profiles")
        for name in self._targets.keys() & {BUILT_IN, CROSS_VALIDATION}:
            raise TargetError(f"{FILE}: {name} names the built-in model. Give your target another name.")
        if for_visitors:
            self._profiles = {
                name: table for name, table in self._profiles.items() if table.get("dashboard") is True
            }

    def _tables_under(self, heading: str) -> dict[str, Table]:
        tables = self._document.get(heading, {})
        if not (isinstance(tables, dict) and all(isinstance(table, dict) for table in tables.values())):
            raise TargetError(
                f"{FILE}: each of the {heading} needs a table of its own, as in [{heading}.NAME]."
            )
        return tables

    def versions(self) -> dict[str, tuple[str, ...]]:
        return {
            name: (DEVELOPMENT, PUBLISHED) if _has_published(table) else (DEVELOPMENT,)
            for name, table in self._targets.items()
        }

    def named(self, name_or_alias: str) -> str | None:
        """Return the name of the target that is called this. An alias is often a GUID, so has any case."""
        found = [name_or_alias] if name_or_alias in self._targets else []
        found = found or [name for name in self._targets if name_or_alias.casefold() in self.aliases(name)]
        if len(found) > 1:
            raise TargetError(
                f"{FILE}: {listed(map(quoted, found))} share the alias {quoted(name_or_alias)}. Keep one."
            )
        return next(iter(found), None)

    def aliases(self, name: str) -> list[str]:
        given = self._targets[name].get("alias", [])
        aliases = given if isinstance(given, list) else [given]
        if not all(isinstance(alias, str) for alias in aliases):
            raise TargetError(f"{FILE}, [targets.{name}]: alias must be text, or a list of texts.")
        return [alias.casefold() for alias in aliases]

    def declared_names(self, kind: str) -> list[str]:
        lists = [table[kind] for table in self._targets.values() if isinstance(table.get(kind), list | dict)]
        return [name for names in lists for name in names if isinstance(name, str)]

    def declared_intents(self, name: str, version: str) -> list[str]:
        intents = self._table(name, version)[1].get("intents")
        return [each for each in intents if isinstance(each, str)] if isinstance(intents, list | dict) else []

    def trained_targets(self) -> list[str]:
        return [name for name, table in self._targets.items() if isinstance(table.get("train"), str)]

    def declared_train(self, name: str, version: str) -> Path | None:
        """Return the file that a target says it was trained on."""
        train = self._table(name, version)[1].get("train")
        return self._folder / train if isinstance(train, str) else None

    def declarations(self, name: str) -> Table:
        """Return what is declared of a target because it can't be asked, such as its description."""
        table = self._table(name, DEVELOPMENT)[1]
        declared = {key: table[key] for key in _DECLARED if key in table}
        for key, value in declared.items():
            is_text = key in ("train", "description", "instructions")
            if not isinstance(value, str if is_text else list | dict):
                raise TargetError(
                    f"{FILE}, [targets.{name}]: {key} must be {'text' if is_text else 'a list'}."
                )
        return declared

    def profiles(self) -> list[str]:
        return list(self._profiles)

    def gates(self) -> Table | None:
        """Return the `[gates]` table. One that is misspelt or misplaced would let every run pass."""
        reject_unknown(FILE, self._document, _HEADINGS)
        others = {f"targets.{name}": table for name, table in self._targets.items()}
        others |= {f"profiles.{name}": table for name, table in self._profiles.items()}
        for heading, table in (others | {"llm": self._document.get("llm")}).items():
            if isinstance(table, dict) and "gates" in table:
                raise TargetError(f"{FILE}, [{heading}]: gates go in a table of their own, [gates].")
        if not isinstance(gates := self._document.get("gates"), dict | None):
            raise TargetError(f"{FILE}: gates must be a table, as in [gates].")
        return gates

    def language_model(self) -> Service | None:
        if "llm" not in self._document:
            return None
        with _placed("llm"):
            return _service(SERVICES["openai"], dict(self._document["llm"]))

    def outline(self, name: str, version: str, profile: str | None = None) -> Any:
        """Return the target with its settings checked, but with no code loaded and no model trained."""
        if name == CROSS_VALIDATION:
            return _cross_validation(version, profile)
        kind, table = self._table(name, version)
        credentials, persona = self._profile(profile) if profile else ({}, None)
        with _placed(f"targets.{name}"):
            if kind in _LOCAL_TYPES:
                target = _local(name, version, table, *_LOCAL_TYPES[kind])
                names = {key.removesuffix("_env"): variable for key, variable in credentials.items()}
                secrets = {key: str(secret_from(key, None, variable)) for key, variable in names.items()}
                return replace(target, profile=persona and replace(persona, credentials=secrets))
            service = _service(SERVICES[kind], table | credentials | {"name": name, "version": version})
            return NamedTarget(service, name, version, profile=persona) if persona else service

    def _profile(self, name: str) -> tuple[Table, Profile]:
        """Return a profile's credentials, which replace a target's own, and what the target is told of it."""
        if name not in self._profiles:
            known = (
                f"It has {listed(map(quoted, self._profiles))}." if self._profiles else "Add [profiles.NAME]."
            )
            raise TargetError(f"{FILE} has no profile {quoted(name)}. {known}")
        table = self._profiles[name]
        credentials = {key: value for key, value in table.items() if key.endswith("_env")}
        with _placed(f"profiles.{name}"):
            _refuse_secrets(table)
            reject_unknown(
                "A profile",
                table.keys() - credentials,
                ["variables", "description", "dashboard", "token_env"],
            )
            return credentials, Profile(name, dict(table.get("variables", {})))

    def target(self, name: str, version: str, profile: str | None = None) -> Any:
        if isinstance(target := self.outline(name, version, profile), Relay):
            return target
        kind, table = self._table(name, version)
        if kind == "python":
            target.target = self._imported(name, table["function"])
        elif kind == "baseline":
            from ..targets.baseline import Baseline

            train = load_suite(self._folder / table["train"])
            target.target = Baseline(train, semantic=self._model(table.get("semantic", False)))
        elif kind == "zero_shot":
            from ..targets.semantic import ZeroShot

            chosen = {"model": self._model(table["model"])} if "model" in table else {}
            target.target = ZeroShot(table["intents"], **chosen)
        return target

    def _model(self, setting: Any) -> Any:
        """A model's folder is named from the workspace, wherever the command is run."""
        is_folder = isinstance(setting, str) and (self._folder / setting).is_dir()
        return self._folder / setting if is_folder else setting

    def _table(self, name: str, version: str) -> tuple[str, Table]:
        if name not in self._targets:
            known = (
                f"It has {listed(map(quoted, self._targets))}." if self._targets else "Add [targets.NAME]."
            )
            raise TargetError(f"{self._folder / FILE} has no target {quoted(name)}. {known}")
        table = dict(self._targets[name])
        if version not in (DEVELOPMENT, PUBLISHED):
            raise TargetError(f"The version is {DEVELOPMENT} or {PUBLISHED}, not {quoted(version)}.")
        if not isinstance(differences := table.pop(PUBLISHED, {}), dict):
            raise TargetError(f"{FILE}: published must be a table, as in [targets.{name}.{PUBLISHED}].")
        if version == PUBLISHED:
            if not _has_published(self._targets[name]):
                raise TargetError(
                    f"The target {quoted(name)} has no published version. Say what differs for it under "
                    f"[targets.{name}.{PUBLISHED}] in {FILE}."
                )
            table |= differences
        kind, kinds = _kind(table), [*SERVICES, *_LOCAL_TYPES]
        if kind not in kinds:
            raise TargetError(
                f"{FILE}, [targets.{name}]: type must be one of {listed(kinds)}, not {quoted(kind)}."
            )
        return kind, {key: value for key, value in table.items() if key not in ("type", "alias")}

    def _imported(self, name: str, reference: str) -> Any:
        module, _, attribute = reference.rpartition(":") if ":" in reference else reference.rpartition(".")
        module = module.removesuffix(".py").replace("/", ".").replace("\\", ".")
        if str(self._folder) in sys.path:
            sys.path.remove(str(self._folder))
        sys.path.insert(0, str(self._folder))
        if (self._folder / f"{module}.py").is_file():
            # A notebook would otherwise go on testing the code as it was before the last edit.
            sys.modules.pop(module, None)
        importlib.invalidate_caches()
        try:
            return attrgetter(attribute)(importlib.import_module(module))
        except (Exception, SystemExit) as error:  # noqa: BLE001  Importing runs the user's code.
            raise TargetError(
                f"{FILE}, [targets.{name}]: the function {quoted(reference)} can't be loaded. "
                f'{type(error).__name__}: {without_secrets(str(error))}. It is named as in "bot:classify", '
                f"for classify in bot.py beside {FILE}."
            ) from None


@contextmanager
def _placed(heading: str) -> Iterator[None]:
    try:
        yield
    except (TargetError, TypeError, ValueError) as error:
        raise TargetError(f"{FILE}, [{heading}]: {without_secrets(str(error))}") from None


def _cross_validation(version: str, profile: str | None) -> Relay:
    from ..analysis.cross_validation import in_folds

    if profile or version not in (DEVELOPMENT, ""):
        raise TargetError("Cross-validation has no profiles and no published version.")
    return in_folds(name=CROSS_VALIDATION)


def _kind(table: Table) -> str:
    return str(table.get("type", "python" if "function" in table else "")).lower()


def _has_published(table: Table) -> bool:
    service = SERVICES.get(_kind(table))
    return isinstance(table.get(PUBLISHED), dict) or bool(service and service.has_published_version)


def _local(name: str, version: str, table: Table, needed: str, *others: str) -> NamedTarget:
    reject_unknown("This type of target", table, {needed, *others, *PACE_SETTINGS, *_DECLARED})
    if not isinstance(table.get(needed), list | dict if needed == "intents" else str):
        raise ValueError(f"it needs {needed} = ….")
    names = [table.get(key, []) for key in ("intents", "entities")]
    if not all(isinstance(declared, list | dict) for declared in names):
        raise ValueError("intents and entities must be lists of names.")
    pace = checked_pace(**{key: table.get(key) for key in PACE_SETTINGS})
    return NamedTarget(None, name, version, tuple(names[0]), tuple(names[1]), pace)


def _refuse_secrets(table: Table) -> None:
    for key in table.keys() & set(SECRET_SETTINGS):
        raise ValueError(
            f"{key} is a secret, and this file gets committed. Put it in an environment variable, and name "
            f"that with {key}_env."
        )


def _service(service: Callable[..., Service], table: Table) -> Service:
    _refuse_secrets(table)
    own = inspect.signature(service).parameters
    settings = {key: value for key, value in table.items() if key in own or key not in _ONLY_DECLARED}
    return service(**settings)
