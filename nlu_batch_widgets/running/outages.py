"""Notices that every call is failing in the same way, so that a run can stop instead of grinding on."""

from collections import deque

from ..targets.base import Failure

_SYSTEMIC_IN_A_ROW = 5
_OTHERS_IN_A_ROW = 20
_PROBES = 10


class OutageWatch:
    """Suites are often sorted, so neighbours can fail together while the rest are fine. Before giving up on
    an ordinary failure, a few cases from all over the rest of the suite are tried first."""

    def __init__(self, pending: deque[int], *, can_go_down: bool) -> None:
        self._pending = pending
        self._can_go_down = can_go_down
        self._has_worked = False
        self._kind = ""
        self._probes: set[int] | None = None
        self.in_a_row = 0

    def answered(self) -> None:
        self._has_worked, self.in_a_row, self._probes = True, 0, None

    def failed(self, case: int, failure: Failure) -> bool:
        """Say whether it is time to stop."""
        if failure.kind != self._kind:
            self._kind, self.in_a_row, self._probes = failure.kind, 0, None
        self.in_a_row += 1
        if self._has_worked and not (self._can_go_down or failure.kind == "timeout"):
            return False
        if failure.systemic:
            return self.in_a_row >= _SYSTEMIC_IN_A_ROW
        if self._probes is not None:
            self._probes.discard(case)
            return not self._probes
        if self.in_a_row >= _OTHERS_IN_A_ROW and self._pending:
            self._probes = self._bring_probes_forward()
        return False

    def _bring_probes_forward(self) -> set[int]:
        last = len(self._pending) - 1
        probes = set()
        for index in sorted({last * step // _PROBES for step in range(1, _PROBES + 1)}, reverse=True):
            probes.add(self._pending[index])
            del self._pending[index]
        self._pending.extendleft(probes)
        return probes
