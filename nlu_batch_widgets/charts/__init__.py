"""A report in, an Altair chart out. Each chart is drawn from a frame that you can have too."""

from .comparison import change_bars, changes_chart, leaderboard_chart
from .confusions import confusion_cells, confusion_chart
from .distributions import score_bins, score_chart
from .gates import gate_chart
from .history import history_chart, history_points
from .quadrants import quadrant_chart, quadrant_marks
from .themes import themes_chart
from .thresholds import calibration_chart, confidence_chart, threshold_chart, threshold_points, tradeoff_chart

__all__ = [
    "calibration_chart",
    "change_bars",
    "changes_chart",
    "confidence_chart",
    "confusion_cells",
    "confusion_chart",
    "gate_chart",
    "history_chart",
    "history_points",
    "leaderboard_chart",
    "quadrant_chart",
    "quadrant_marks",
    "score_bins",
    "score_chart",
    "themes_chart",
    "threshold_chart",
    "threshold_points",
    "tradeoff_chart",
]
