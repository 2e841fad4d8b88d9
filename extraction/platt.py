"""Fits a calibration. Apart from it, so that the web process need not load scikit-learn."""

from sklearn.linear_model import LogisticRegression

from extraction.calibration import Calibration, Judged, log_odds

_FEWEST_OF_EACH = 10  # right ones and wrong ones


def fit(judged: Judged) -> Calibration | None:
    """None if there is too little to go by, or a higher score is no likelier to be right."""
    outcomes = [is_right for _, is_right in judged]
    if min(outcomes.count(True), outcomes.count(False)) < _FEWEST_OF_EACH:
        return None
    line = LogisticRegression().fit([[log_odds(score)] for score, _ in judged], outcomes)
    fitted = Calibration(line.coef_.item(), line.intercept_.item())
    return fitted if fitted.slope > 0 else None
