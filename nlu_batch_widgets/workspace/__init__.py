"""A folder with `nlu-batch.toml` and a store of suites and runs, which several processes can share."""

from .store import StoreError
from .suites import EditConflictError
from .workspace import Workspace

__all__ = ["EditConflictError", "StoreError", "Workspace"]
