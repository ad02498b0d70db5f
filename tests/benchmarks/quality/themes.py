"""Themes against the intents of public test sets.

NLU_BATCH_DATA=… python -m tests.benchmarks.quality.themes [quality] [semantic]
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize

import nlu_batch_widgets as nbw
from nlu_batch_widgets.targets.semantic.models import EMBEDDING_MODEL, Embedder
from tests.benchmarks.timing import show


def public(name, part):
    path = Path(os.environ["NLU_BATCH_DATA"], "benchmarks", name, f"{part}.csv")
    return pd.read_csv(path, keep_default_na=False).set_axis(["text", "label"], axis=1)


def themes_of(texts, semantic):
    """Return each row's theme, with those that fit none as theme 0."""
    themes = nbw.find_themes(pd.DataFrame({"text": texts}), semantic=semantic)
    by_wording = np.zeros(len(texts), int)
    by_wording[themes.log.wordings[themes.questions["turn"]]] = themes.questions["theme"]
    return by_wording[themes.log.wordings]


def ward(texts, groups, semantic):
    if semantic:
        vectors = Embedder(EMBEDDING_MODEL, "The benchmark").vectors(texts.tolist())
    else:
        counts = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2)
        vectors = normalize(TruncatedSVD(200, random_state=0).fit_transform(counts.fit_transform(texts)))
    return AgglomerativeClustering(groups).fit_predict(vectors)


def quality(semantic):
    target, how = (0.82, "semantic") if semantic else (0.65, "default")
    for name in ("clinc150", "banking77"):
        rows = public(name, "test")
        in_scope = (rows["label"] != "oos").to_numpy()
        labels = rows["label"][in_scope]
        found = themes_of(rows["text"], semantic)
        figure = adjusted_mutual_info_score(labels, found[in_scope])
        goal = (f"{target} or more", figure >= target) if name == "clinc150" else ()
        show(
            f"{name}, {how}: AMI, {found.max()} themes, {(found == 0).sum()} rows in none",
            f"{figure:.3f}",
            *goal,
        )
        peer = adjusted_mutual_info_score(labels, ward(rows["text"][in_scope], labels.nunique(), semantic))
        show("  Ward on the in-scope rows, told how many intents", f"{peer:.3f}")


if __name__ == "__main__":
    parts = {"quality": lambda: quality(False), "semantic": lambda: quality(True)}
    for part in sys.argv[1:] or parts:
        parts[part]()
