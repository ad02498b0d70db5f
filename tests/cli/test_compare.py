import json
from pathlib import Path

import pytest
from statsmodels.stats.contingency_tables import mcnemar


def test_reordered_files_are_paired_and_ranked(cli):
    for name, wrong, order in (("a", {0}, range(40)), ("b", range(1, 12), range(40, -1, -1))):
        rows = "".join(f"say {n},x,{'y' if n in wrong else 'x'}\n" for n in order)
        Path(f"{name}.csv").write_text("sentence,label,predicted_node\n" + rows)
    found = json.loads(cli("compare", "a.csv", "b.csv", "--json").stdout)
    assert [found[key] for key in ("paired", "unpaired", "fixed", "broke")] == [40, 1, 1, 11]
    assert found["p_value"] == pytest.approx(mcnemar([[28, 11], [1, 0]], exact=True).pvalue)
    assert (found["verdict"], found["high"] < 0) == ("worse", True)
    assert "b is behind" in cli("compare", "a.csv", "a.csv", "b.csv").stdout
