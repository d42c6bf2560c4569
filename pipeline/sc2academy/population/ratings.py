"""How strong a league's players are: their Elo ratings, and the Nash distribution over them."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog, minimize
from scipy.sparse.linalg import splu
from scipy.special import expit, xlogy

from sc2agent.runs.population import Estimate, Match

BASE = 1000.0  # The anchor's rating.
_POINTS_PER_LOGIT = 400 / math.log(10)
# The priors' deviations, in logits. They keep the rating of an unbeaten player finite.
_FROM_PARENT, _FROM_ANCHOR = 1.0, 4.0
_NEGLIGIBLE = 1e-6

Floats = NDArray[np.float64]


def expected_points(rating: float, opponent: float) -> float:
    return float(expit((rating - opponent) / _POINTS_PER_LOGIT))


class EloRatings:
    """Bradley-Terry ratings, fitted to all games at once, so that their order doesn't matter.

    The prior puts each player near its parent. The covariance of the ratings is the inverse
    Hessian of the negative log posterior (Laplace's approximation). Relatives are strongly
    correlated, so compare two players by `lead`, and not by their separate errors.
    """

    def __init__(
        self, matches: Sequence[Match], parents: Mapping[str, str | None], anchor: str
    ) -> None:
        pairs = [(match.player, match.opponent) for match in matches]
        names = list(dict.fromkeys([anchor, *parents, *(name for pair in pairs for name in pair)]))
        self._anchor, self._index = anchor, {name: i for i, name in enumerate(names)}
        played = self._differences(pairs)
        descent = self._differences([(name, parents.get(name) or anchor) for name in names])
        games = np.array([match.tally.games for match in matches], np.float64)
        points = np.array([match.tally.points for match in matches], np.float64)
        deviations = [_FROM_PARENT if parents.get(name) else _FROM_ANCHOR for name in names]
        prior = descent.T @ sparse.diags(np.array(deviations) ** -2) @ descent

        def nll(skill: Floats) -> tuple[float, Floats]:
            """The negative log posterior of skills in logits, and its gradient."""
            lead, pull = played @ skill, prior @ skill
            total = (games * np.logaddexp(0, lead) - points * lead).sum() + skill @ pull / 2
            return total, played.T @ (games * expit(lead) - points) + pull

        skill = minimize(nll, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-12).x
        win = expit(played @ skill)
        hessian = played.T @ played.multiply((games * win * (1 - win))[:, None]) + prior
        # Games fix only differences, so the Hessian is singular. Tying the anchor down makes it
        # invertible, and changes the variance of no difference.
        tie = sparse.coo_matrix(([1.0], ([0], [0])), hessian.shape)
        self._hessian = splu(sparse.csc_matrix(hessian + tie))
        self._elo: Floats = _POINTS_PER_LOGIT * skill

    def lead(self, player: str, *others: str) -> Estimate:
        """By how many points `player` is rated above the mean of `others`."""
        contrast = np.zeros(len(self._index))
        contrast[[self._index[name] for name in others]] = -1 / len(others)
        contrast[self._index[player]] += 1
        error = _POINTS_PER_LOGIT * math.sqrt(contrast @ self._hessian.solve(contrast))
        return Estimate(float(contrast @ self._elo), error)

    def table(self) -> dict[str, Estimate]:
        """Every rating, with the anchor at exactly `BASE`."""
        leads = {name: self.lead(name, self._anchor) for name in self._index}
        return {name: Estimate(BASE + value, error) for name, (value, error) in leads.items()}

    def _differences(self, pairs: Sequence[tuple[str, str]]) -> sparse.csr_matrix:
        """[pairs, players]: maps skills to each pair's first minus its second."""
        rows = np.arange(len(pairs)).repeat(2)
        columns = np.array([self._index[name] for pair in pairs for name in pair], np.intp)
        signs = np.tile([1.0, -1.0], len(pairs))
        return sparse.csr_matrix((signs, (rows, columns)), (len(pairs), len(self._index)))


def nash_distribution(points: Floats) -> Floats:
    """The mixture that no player beats. `points[i, j]` is i's mean result against j, from 0 to 1.

    Of several, it is the one with the most entropy (Balduzzi et al. 2018, arXiv:1806.02643), so
    that copies of a player share its weight equally.
    """
    edge, count = points - points.T, len(points)
    # For each player, the equilibrium that gives it the most weight. Their mean has full support.
    extremes = [
        linprog(-favoured, A_ub=edge, b_ub=np.zeros(count), A_eq=np.ones((1, count)), b_eq=[1]).x
        for favoured in np.eye(count)
    ]
    inner = np.mean(extremes, axis=0)
    support = inner > _NEGLIGIBLE
    weights = np.zeros(count)
    weights[support] = _most_entropy(edge[:, support], inner[support])
    return weights / weights.sum()


def _most_entropy(edge: Floats, start: Floats) -> Floats:
    """The distribution with the most entropy against which no row of `edge` gains."""
    found = minimize(
        lambda p: xlogy(p, p).sum(),
        start,
        jac=lambda p: np.log(p) + 1,
        method="SLSQP",
        bounds=[(1e-12, 1)] * len(start),
        constraints=[
            {"type": "eq", "fun": lambda p: p.sum() - 1, "jac": np.ones_like},
            {"type": "ineq", "fun": lambda p: 1e-9 - edge @ p, "jac": lambda _: -edge},
        ],
        tol=1e-12,
    )
    return found.x if (edge @ found.x).max() < _NEGLIGIBLE else start
