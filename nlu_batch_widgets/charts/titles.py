"""What a screen calls the targets and versions that settings and files name in code."""

_TARGETS = {"built-in": "Built-in model"}
_VERSIONS = {"development": "In development", "published": "Published"}


def target_title(target: str) -> str:
    return _TARGETS.get(target, target)


def version_title(version: str) -> str:
    return _VERSIONS.get(version, version)
