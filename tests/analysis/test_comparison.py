import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

import nlu_batch_widgets as nbw
from nlu_batch_widgets.cli import main


def suite_of(texts, intents="a", labels=(), **columns):
    cases = pd.DataFrame({"text": list(map(str, texts)), "intent": intents, **columns})
    return nbw.Suite(cases, spans(labels))


def spans(rows):
    return pd.DataFrame(list(rows), columns=["case", "name", "start", "end"])


def run_of(suite, intents=None, found=(), **said):
    return nbw.Run(suite, pd.DataFrame({"intent": intents, **said}, index=range(len(suite))), spans(found))


def pair(fixed, broke, same):
    suite = suite_of(range(fixed + broke + same))
    return [run_of(suite, np.repeat(said, [fixed, broke, same])) for said in (list("xaa"), list("axa"))]


def picked(summary, *names):
    return [summary[name] for name in names]


@given(st.integers(0, 40), st.integers(0, 40), st.integers(1, 60))
def test_the_test_is_statsmodels_and_the_interval_is_made_of_scipys_and_agrees_with_it(fixed, broke, same):
    summary = nbw.compare(*pair(fixed, broke, same)).summary

    lean = binomtest(fixed, fixed + broke).proportion_ci() if fixed + broke else (0, 1)
    changed = binomtest(fixed + broke, fixed + broke + same).proportion_ci()
    corners = [(2 * share - 1) * rate for share in lean for rate in changed]
    assert summary["p_value"] == pytest.approx(mcnemar([[same, broke], [fixed, 0]]).pvalue)
    assert picked(summary, "low", "high") == pytest.approx([min(corners), max(corners)], abs=1e-9)
    assert summary["verdict"] == (
        "better" if summary["low"] > 0 else "worse" if summary["high"] < 0 else "same"
    )


def test_verdicts_by_intent_have_holms_correction():
    changes = {"p": (0, 12), "q": (1, 8), "r": (4, 4), "s": (9, 0)}
    intents = np.array([name for name, counts in changes.items() for _ in range(sum(counts))])
    is_fixed = np.concatenate([np.repeat([True, False], counts) for counts in changes.values()])
    suite = suite_of(range(len(intents)), intents)

    runs = [run_of(suite, np.where(wrong, "x", intents)) for wrong in (is_fixed, ~is_fixed)]
    table = nbw.compare(*runs).intents.set_index("intent").sort_index()

    alone = [binomtest(fixed, fixed + broke).pvalue for fixed, broke in changes.values()]
    assert table["adjusted_p_value"].tolist() == pytest.approx(multipletests(alone, method="holm")[1])
    assert table["verdict"].tolist() == ["worse", "same", "same", "better"]


def test_an_edited_suite_is_paired_by_its_words_and_judged_by_its_new_labels():
    before = suite_of(["kept", "relabelled", "old words", "down", "gone"], id=list("12345"))
    after = suite_of(["down", "new words", "relabelled", "kept"], ["a", "a", "b", "a"], id=list("1234"))
    a = run_of(before, ["x", "b", "a", None, "a"], error=[None, None, None, "timeout", None])

    comparison = nbw.compare(a, run_of(after, "a"))

    names = ("paired", "fixed", "broke", "relabelled", "errored", "only_a", "only_b")
    assert picked(comparison.summary, *names) == [2, 1, 1, 1, 1, 2, 1]
    assert comparison.cases["change"].tolist() == ["errored", "unpaired", "broke", "fixed"]
    assert comparison.broke[["text", "predicted_a", "predicted_b"]].to_numpy().tolist() == [
        ["relabelled", "b", "a"]
    ]


def test_changes_are_counted_by_entity_by_column_and_by_who_took_the_traffic():
    labels = [(0, "city", 0, 2), (1, "city", 0, 2), (2, "date", 0, 2)]
    suite = suite_of(["t0", "t1", "t2", "t3"], labels=labels, language=["en", "en", "de", "de"])

    comparison = nbw.compare(run_of(suite, "a", labels[:2]), run_of(suite, list("aaab"), labels[1:]))

    def counts(table):
        return {
            row[0]: row[1:] for row in table[[table.columns[0], "fixed", "broke"]].itertuples(index=False)
        }

    assert counts(comparison.entities) == {"city": (0, 1), "date": (1, 0)}
    assert counts(comparison.by("language")) == {"en": (0, 1), "de": (1, 1)}
    assert comparison.traffic.to_numpy().tolist() == [["a", "b", 1, 0, 1]]
    assert comparison.find("broke", group=("language", "de")).tolist() == [3]


def test_a_long_conversation_is_one_observation_and_repeats_are_pointed_out():
    talk = suite_of(range(20), None, expected_response="Yes", conversation="one")
    before, after = (nbw.score(run_of(talk, response=said), methods="Exact match") for said in ("No", "Yes"))
    repeats = suite_of(["hi"] * 8)

    comparison = nbw.compare(before, after)

    assert picked(comparison.summary, "verdict", "p_value", "observations") == ["same", 1, 1]
    assert comparison.methods["fixed"].tolist() == [20]
    assert "7 of the 8 that changed" in nbw.compare(run_of(repeats, "x"), run_of(repeats, "a")).notes[-1]


class Judge:
    methods = ("compare_meaning",)

    def __init__(self, name, score):
        self.name, self._score = name, score

    def __call__(self, exhibit):
        return nbw.Prediction(confidence=self._score)


def test_answers_are_compared_only_under_one_judge_and_the_same_expected_answer():
    suite = suite_of(range(8), None, expected_response="Yes")
    strict = nbw.judge(run_of(suite, response="Nope"), Judge("strict", 10))
    reworded = replace(suite, cases=suite.cases.assign(expected_response="Certainly"))

    same_judge = nbw.judge(run_of(suite, response="Sure"), Judge("strict", 90))

    assert nbw.compare(strict, same_judge).summary["verdict"] == "better"
    with pytest.raises(nbw.SuiteError, match="different judges"):
        nbw.compare(strict, nbw.judge(run_of(suite, response="Sure"), Judge("kind", 90)))
    with pytest.raises(nbw.SuiteError, match="not been judged against what is expected now"):
        nbw.compare(strict, nbw.judge(run_of(reworded, response="Sure"), Judge("strict", 90)))


def test_a_reports_threshold_counts_and_unfinished_or_unrelated_runs_are_refused():
    run = run_of(suite_of(range(6)), "a", confidence=0.4)

    assert nbw.compare(run, nbw.score(run, threshold=0.5)).summary["verdict"] == "worse"
    with pytest.raises(nbw.SuiteError, match="asked 1 of 6"):
        nbw.compare(run, run_of(run.suite, "a", asked=[True] + [False] * 5))
    with pytest.raises(nbw.SuiteError, match="no case in common"):
        nbw.compare(run, run_of(suite_of("xyz"), "a"))


def test_a_leaderboard_has_the_intervals_of_the_reports_and_says_who_is_really_behind():
    suite = suite_of(range(40))
    runs = {
        name: run_of(suite, ["a"] * right + ["x"] * (40 - right))
        for name, right in zip("cab", (10, 36, 34), strict=True)
    }

    table = nbw.leaderboard(runs).table

    assert table[["run", "standing"]].to_numpy().tolist() == [
        ["a", "leader"],
        ["b", "within noise"],
        ["c", "behind"],
    ]
    assert table[["low", "high"]].iloc[0].tolist() == pytest.approx(
        binomtest(36, 40).proportion_ci(method="wilson")
    )


def test_the_commands_compare_files_stored_runs_and_both_versions(folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "tests.csv").write_text(
        "text,intent\n" + "".join(f"{number},i{number}\n" for number in range(8))
    )

    def command(*words):
        result = CliRunner().invoke(main, [*words, "--json"], catch_exceptions=False)
        return result.exit_code, json.loads(result.stdout)

    both = command("run", "tests.csv", "--target", "rules", "--version", "both")[1]
    (folder / "fail 3").touch()
    command("run", "tests.csv", "--target", "rules", "--out", "later.nlurun")

    assert picked(both["development"]["against_published"], "verdict", "fixed") == ["better", 7]
    status, said = command("compare", "2", "later.nlurun")
    assert [status, *picked(said, "fixed", "errored")] == [1, 6, 1]
