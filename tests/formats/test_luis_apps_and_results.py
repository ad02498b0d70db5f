import nlu_batch_widgets as nbw
from tests.formats.support import covered, messages, pairs, refusal, rows, run_of, suite_of
from tests.formats.test_luis import case


def app(version, *utterances, **more):
    return {"luis_schema_version": version, "name": "Café", "utterances": utterances} | more


def test_schema_1_counts_tokens():
    suite = suite_of(app("1.3.0", case("well, two green teas?", ("Drink", 3, 4), ("Count", 2, 2))))
    assert covered(suite) == [("Drink", "green teas"), ("Count", "two")]
    assert "counts tokens" in messages(suite)


def test_schema_1_offsets_that_cannot_be_tokens_are_characters():
    assert covered(suite_of(app("1.3.0", case("a green tea", ("Drink", 8, 10))))) == [("Drink", "tea")]


def test_training_data_is_fully_labelled_even_with_an_empty_list():
    suite = suite_of(app("7.0.0", case("hi")))
    assert (suite.name, suite.cases["fully_labelled"].tolist()) == ("Café", [True])


def test_flat_labels_are_nested_as_the_app_declares():
    labels = ("Count", 0, 2), ("Item", 0, 7), ("Count", 13, 15)
    declared = [{"name": "Item", "children": [{"name": "Count"}]}]
    suite = suite_of(app("6.0.0", case("two teas for six", *labels), entities=declared))
    assert rows(suite.entities, "parent") == [("Item",), (None,), (None,)]


def test_a_parent_child_name_is_kept_whole():
    suite = suite_of(
        [case("to Oslo", ("Place::To", 3, 6)), case("to Bath", ("Place::To", 3, 6), ("Place", 0, 6))]
    )
    assert rows(suite.entities, "name", "parent") == [
        ("Place::To", None),
        ("Place::To", "Place"),
        ("Place", None),
    ]


def stat(text, predicted="Order", spurious=(), missed=()):
    def labels(spans):
        return [
            dict(zip(("entityName", "startCharIndex", "endCharIndex"), one, strict=True)) for one in spans
        ]

    intents = {"text": text, "labeledIntentName": "Order", "predictedIntentName": predicted}
    return intents | {"falsePositiveEntities": labels(spurious), "falseNegativeEntities": labels(missed)}


BATCH = [
    case("Two teas", ("Item", 0, 7, case("", ("Count", 0, 2))["entities"])),
    case("🙂 a milk", ("Item", 5, 8)),
]
RESULT = {
    "entityModelsStats": [{"modelName": "Item", "precision": "NaN"}],
    "utterancesStats": [
        stat("🙂 a milk", "None", spurious=[("Item", 3, 8)], missed=[("Item", 5, 8)]),
        stat("two teas", missed=[("Item::Count", 0, 2)]),
    ],
}


def test_a_result_alone_scores_intents_and_says_that_entities_need_the_suite():
    run = run_of(RESULT)
    summary = nbw.score(run).summary
    assert (summary["accuracy"], summary["entity_f1"]) == (0.5, None)
    assert "give the batch file too" in messages(run.suite)
    assert pairs(suite_of(RESULT)) == [("🙂 a milk", "Order"), ("two teas", "Order")]


def test_with_the_suite_the_labels_that_were_not_missed_were_found():
    run = run_of(RESULT, suite=suite_of(BATCH))
    assert run.predictions["intent"].tolist() == ["Order", "None"]
    assert rows(run.entities, "case", "name", "start", "end") == [(0, "Item", 0, 8), (1, "Item", 2, 8)]
    summary = nbw.score(run).summary
    assert (summary["entity_tp"], summary["entity_fp"], summary["entity_fn"]) == (1, 1, 2)


def test_a_suite_that_is_not_the_results_own_is_refused():
    assert "does not match the suite" in refusal(RESULT, run_of, suite=suite_of(BATCH[:1]))
    relabelled = suite_of([BATCH[0], case("🙂 a milk", ("Size", 3, 3))])
    assert "missed a label 'Item' at 4, but the suite has none" in refusal(RESULT, run_of, suite=relabelled)


def test_a_wrong_type_in_a_result_names_its_case():
    assert "Case 1 ('hi'): predictedIntentName is 3" in refusal({"utterancesStats": [stat("hi", 3)]}, run_of)
