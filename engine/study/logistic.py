"""One logistic regression, which gives estimates only where they exist. Needs statsmodels."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A fitted probability this close to 0 or 1 is how separation shows in a fit.
NEARLY_CERTAIN = 1e-6
MOST_STEPS = 50


class NoEstimate(Exception):
    """Its text says why, in plain words."""


class OddsRatio(NamedTuple):
    """An odds ratio for one unit of a predictor, with its 95% Wald interval."""

    odds_ratio: float
    low: float
    high: float
    p: float


def fit_logistic(predictors: NDArray[np.float64], outcome: NDArray[np.bool_]) -> list[OddsRatio]:
    """An estimate for each column."""
    from statsmodels.discrete.discrete_model import Logit

    # Standard units keep a column of incomes from swamping a column of flags.
    scale = predictors.std(axis=0)
    design = np.column_stack([np.ones(len(outcome)), (predictors - predictors.mean(axis=0)) / scale])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise NoEstimate("the factor and covariates overlap: one of them follows from the others")
    with warnings.catch_warnings():
        # Each thing that statsmodels warns of is checked below.
        warnings.simplefilter("ignore")
        try:
            fit = Logit(outcome.astype(float), design).fit(disp=False, maxiter=MOST_STEPS)
            settled = fit.mle_retvals["converged"] and np.isfinite(fit.bse).all()
        except np.linalg.LinAlgError:
            settled = False
        if (not settled or np.abs(fit.predict() - 0.5).max() > 0.5 - NEARLY_CERTAIN) and _separates(design, outcome):
            raise NoEstimate("separation: the factor and covariates predict the outcome exactly for some patients")
        if not settled:
            raise NoEstimate("the model did not converge")
        ratios = np.exp(np.column_stack([fit.params, fit.conf_int()])[1:] / scale[:, None])
    if not (np.isfinite(ratios).all() and ratios.all()):
        raise NoEstimate("the model did not converge")
    return [OddsRatio(*row) for row in np.column_stack([ratios, fit.pvalues[1:]]).tolist()]


def _separates(design: NDArray[np.float64], outcome: NDArray[np.bool_]) -> bool:
    """Whether some plane has every patient on the side of their outcome or on it, and at least one off it."""
    from scipy.optimize import linprog

    signed = np.unique(np.where(outcome[:, None], design, -design), axis=0)
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.success and -best.fun > NEARLY_CERTAIN)
