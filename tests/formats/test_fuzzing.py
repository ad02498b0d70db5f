import random

import pytest

from tests.formats.fuzzing import read_and_use, spoiled
from tests.formats.seeds import seeds


@pytest.mark.filterwarnings("ignore")
def test_a_spoiled_file_of_any_format_is_refused_or_can_be_scored_and_saved(samples, tmp_path):
    outcomes = set()
    for name, (content, options) in seeds(samples, tmp_path).items():
        chance = random.Random(name)
        outcomes |= {read_and_use(spoiled(content, chance), tmp_path, **options) for _ in range(2)}
    assert outcomes == {True, False}
