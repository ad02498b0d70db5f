"""Which utterances are the same but for small changes, and which are merely alike."""

from .copies import near_copies, near_groups
from .neighbours import Neighbours, nearest

__all__ = ["Neighbours", "near_copies", "near_groups", "nearest"]
