"""Compare meaning with no language model."""

from collections.abc import Sequence
from statistics import fmean

from ...errors import TargetError
from ...exhibits import Exhibit, exhibit_of
from ...methods import COMPARE_MEANING
from ...phrasing import counted
from ...prediction import Prediction
from .claims import Comparison, Finding
from .models import EMBEDDING_MODEL, INFERENCE_MODEL, Embedder, Inference, Source
from .statements import statements

LONGEST_ANSWER = 50_000
"""In characters. Every sentence goes through a model, so one runaway answer could take hours."""


class MeaningJudge:
    """Scores an English answer out of 100 for saying what was expected. 50 is the pass mark.

    Each expected statement is looked for in the answer. One that the answer contradicts fails it; what the
    answer adds costs nothing. The models load on first use.

    Args:
        embedding_model: Finds the part of the answer that is about each statement. A name on the Hugging
            Face hub, or a folder.
        inference_model: Says whether that part supports or contradicts the statement.

    Raises:
        TargetError: If the `semantic` extra is not installed.
    """

    methods = (COMPARE_MEANING,)

    def __init__(
        self, *, embedding_model: Source = EMBEDDING_MODEL, inference_model: Source = INFERENCE_MODEL
    ) -> None:
        needed_by = "Compare meaning with no language model"
        self._embedder = Embedder(embedding_model, needed_by)
        self._inference = Inference(inference_model, needed_by)
        self.name = f"{self._inference.name} with {self._embedder.name}"

    def __repr__(self) -> str:
        return f"<MeaningJudge: {self.name}>"

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """Return, for each exhibit as JSON, its score as `confidence` and a `reason`."""
        verdicts = [self._verdict(exhibit_of(text)) for text in texts]
        return [Prediction(confidence=round(100 * share, 1), reason=reason) for share, reason in verdicts]

    def _verdict(self, exhibit: Exhibit) -> tuple[float, str]:
        if max(len(exhibit.answer), len(exhibit.expected or "")) > LONGEST_ANSWER:
            raise TargetError(f"An answer of more than {LONGEST_ANSWER:,} characters is too long to judge.")
        claims, said = statements(exhibit.expected or ""), statements(exhibit.answer)
        if exhibit.method not in self.methods or not claims:
            raise TargetError("MeaningJudge only does Compare meaning, which needs an expected response.")
        if not said:
            return 0.0, "The answer is empty."
        if claims == said:
            return 1.0, "The answer has the expected wording."
        if all(statement.endswith("?") for statement in said) and not claims[-1].endswith("?"):
            return 0.0, "The answer only asks a question."
        return _overall(
            Comparison(exhibit.question, claims, said, self._embedder, self._inference).findings()
        )


def _overall(findings: list[Finding]) -> tuple[float, str]:
    if conflicts := [finding for finding in findings if finding.is_conflict]:
        return min(conflicts)[:2]
    support = fmean(finding.support for finding in findings)
    # Squared, so that a pass takes three statements in four, and not one in two.
    share = support if len(findings) == 1 else support**2
    left_out = [finding for finding in findings if finding.support < 0.5]
    if not left_out:
        return max(share, min(findings).support), "The answer says what was expected."
    made = f"It makes {len(findings) - len(left_out)} of {counted(len(findings), 'expected statement')}."
    return share, min(left_out).fault + (f" {made}" if len(findings) > 1 else "")
