"""Carries an earlier run's answers over, so that no finished case is paid for again."""

from dataclasses import replace

import pandas as pd

from ..errors import TargetError
from ..frames import rows_of_cases, where
from ..identity import utterance_keys
from ..phrasing import quoted
from ..run import Run


def require_same_target(earlier: Run, run: Run) -> None:
    if earlier.version and run.version and (earlier.target, earlier.version) != (run.target, run.version):
        raise TargetError(
            f"That run asked the {earlier.version} version of {quoted(earlier.target)}, so it can't be "
            f"finished by the {run.version} version of {quoted(run.target)}. Start a new run."
        )
    if earlier.profile != run.profile:
        raise TargetError(
            f"That run was made as {quoted(earlier.profile) if earlier.profile else 'nobody'}, so it can't "
            f"be finished as {quoted(run.profile) if run.profile else 'nobody'}. Start a new run."
        )


def with_earlier_answers(run: Run, earlier: Run) -> Run:
    """Return the unasked run with the answer of each case whose id, text and context are unchanged."""
    if not isinstance(earlier, Run):
        raise TypeError(f"resume must be a Run, not a {type(earlier).__name__}.")
    require_same_target(earlier, run)
    before = pd.Index(earlier.suite.cases["id"]).get_indexer(pd.Index(run.suite.cases["id"]))
    same = (before >= 0) & (utterance_keys(earlier.suite.cases)[before] == utterance_keys(run.suite.cases))
    kept = where(same)

    def moved(frame: pd.DataFrame) -> pd.DataFrame:
        frame = rows_of_cases(frame, before[kept], len(earlier))
        return frame.assign(case=kept[frame["case"].to_numpy()])

    answered = earlier.predictions.take(before[kept]).set_axis(kept)
    return replace(
        run,
        predictions=pd.concat([answered, run.predictions[~same]]).sort_index(),
        entities=moved(earlier.entities),
        rankings=moved(earlier.rankings),
        judgements=moved(earlier.judgements),
        started=earlier.started,
        notes=earlier.notes,
    )
