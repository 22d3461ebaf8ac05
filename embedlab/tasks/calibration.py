"""From a classifier's votes to the chance that it is right."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import scipy

from embedlab.tasks.base import Outcome

FOLDS = 5
BINS = 8


def calibrator(outcomes: Sequence[Outcome]) -> Callable[[np.ndarray], np.ndarray]:
    """A rising curve from sureness to the share that was right among held-out nodes (Platt's method)."""
    _, sureness, right = _pooled(outcomes)
    return _fitted(sureness, right)


def reliability(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """Stated confidence beside accuracy, in bins. No node helps to fit the curve that it is judged by."""
    nodes, sureness, right = _pooled(outcomes)
    folds = np.unique(nodes, return_inverse=True)[1] % FOLDS
    confidence = np.empty(len(nodes))
    for fold in np.unique(folds):
        confidence[folds == fold] = _fitted(sureness[folds != fold], right[folds != fold])(
            sureness[folds == fold]
        )
    judged = pd.DataFrame({"confidence": confidence, "accuracy": right})
    bins = judged.groupby(np.minimum(confidence * BINS, BINS - 1).astype(int))
    return bins.mean().assign(tested=bins.size()).reset_index(drop=True)


def _pooled(outcomes: Sequence[Outcome]) -> list[np.ndarray]:
    return [
        np.concatenate([each.details[name] for each in outcomes]) for name in ("tested", "sureness", "right")
    ]


def _fitted(sureness: np.ndarray, right: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    def odds(values: np.ndarray) -> np.ndarray:
        return scipy.special.logit(np.clip(values, 0.005, 0.995))

    # One made-up miss and one hit keep a small or faultless sample from promising certainty.
    inputs, targets = np.append(odds(sureness), [-1, 1]), np.append(right, [False, True])
    model = LogisticRegression().fit(inputs[:, None], targets)
    slope = max(model.coef_.item(), 0)
    offset = model.intercept_.item() if slope else scipy.special.logit(targets.mean())
    return lambda values: scipy.special.expit(slope * odds(values) + offset)
