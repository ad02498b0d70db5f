"""A model's quality from the textbook definitions, so that it does not rest on our own scoring."""

import numpy as np


def in_scope(suite, predictions):
    pairs = zip(suite.cases["intent"], predictions, strict=True)
    return [(intent, prediction) for intent, prediction in pairs if not suite.means_no_intent(intent)]


def in_scope_accuracy(suite, predictions):
    return np.mean([prediction.intent == intent for intent, prediction in in_scope(suite, predictions)])


def calibration_error(suite, predictions):
    """Return the gap between confidence and accuracy in each of ten equal bins, weighted by its cases."""
    pairs = in_scope(suite, predictions)
    confidence = np.array([prediction.confidence for _, prediction in pairs])
    right = np.array([prediction.intent == intent for intent, prediction in pairs])
    bins = np.minimum((confidence * 10).astype(int), 9)
    return np.abs(np.bincount(bins, confidence - right)).sum() / len(pairs)


def entity_f1(suite, predictions):
    """Return the F1 of exact spans, over the cases whose entities are all labelled."""
    judged = suite.cases["fully_labelled"].to_numpy()
    labels = set(suite.entities[["case", "name", "start", "end"]].itertuples(index=False, name=None))
    found = {
        (case, entity.name, entity.start, entity.end)
        for case, prediction in enumerate(predictions)
        for entity in prediction.entities
        if judged[case]
    }
    return 2 * len(labels & found) / (len(labels) + len(found))
