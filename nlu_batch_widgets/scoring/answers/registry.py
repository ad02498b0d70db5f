"""How each built-in method is scored. `methods.METHODS` says what it is called, and what it needs."""

from ... import methods
from . import capability_use, exact_match, judged, keyword_match, text_similarity
from .verdicts import Scorer

SCORERS = {
    methods.EXACT_MATCH: Scorer(exact_match.check),
    methods.KEYWORD_MATCH: Scorer(keyword_match.check),
    methods.TEXT_SIMILARITY: Scorer(text_similarity.check),
    methods.COMPARE_MEANING: Scorer(judged.check),
    methods.CAPABILITY_USE: Scorer(capability_use.check, reads_capabilities=True),
    methods.GENERAL_QUALITY: Scorer(judged.check),
}
