"""Groups a log's questions by what they are about."""

from .finding import find_themes
from .themes import Themes

__all__ = ["Themes", "find_themes"]
