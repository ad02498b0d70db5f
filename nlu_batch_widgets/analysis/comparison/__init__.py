"""Is one run better than another, or is the difference noise?"""

from .ranking import Leaderboard, leaderboard
from .result import Comparison, compare

__all__ = ["Comparison", "Leaderboard", "compare", "leaderboard"]
