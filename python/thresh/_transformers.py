"""Transformers for scikit-learn."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("Thresh's transformers need scikit-learn 1.6 or newer") from error

from thresh._decomposition import Decomposition, decompose
from thresh._forms import Array, is_a, unpack
from thresh._model import Model, Projection


class _Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Samples lie along axis 0. As in PCA, a feature is the coefficient of a unit component."""

    threads: int | None

    def _decompose(self, X: Any) -> Decomposition[Any]:
        raise NotImplementedError

    def _with_factor(self, factor: Array) -> Model:
        """The fitted model with another factor for the samples."""
        raise NotImplementedError

    def fit(self, X: Any, y: object = None) -> Self:
        """Fits the model; `y` is ignored."""
        result = self._decompose(self._checked(X, reset=True))
        self.model_, self.ranks_, self.n_iter_ = result.model, result.ranks, result.iterations
        patterns = self._with_factor(np.eye(self.ranks_[0])).reconstruct()
        self._norms = np.linalg.norm(patterns.reshape(len(patterns), -1), axis=1)
        self.components_ = (patterns.T / np.where(self._norms > 0, self._norms, 1)).T
        self._n_features_out = len(patterns)
        return self

    def transform(self, X: Any) -> Array:
        """Each sample's coefficients, found by robust regression on `components_`."""
        return np.asarray(self._project(X).coefficients * self._norms)

    def inverse_transform(self, X: Any) -> Array:
        """The clean samples that have these coefficients."""
        check_is_fitted(self)
        return np.tensordot(check_array(X), self.components_, 1)

    def score_samples(self, X: Any) -> Array:
        """Minus each sample's distance from the model in units of noise: about -1 is ordinary."""
        return -self._project(X).samples["anomaly"].to_numpy()

    def _project(self, X: Any) -> Projection[Any]:
        check_is_fitted(self)
        return self.model_.project(self._checked(X, reset=False), threads=self.threads)

    def _checked(self, X: Any, reset: bool) -> Any:
        labelled = is_a(X, "pandas", "DataFrame") or is_a(X, "xarray", "DataArray")
        if np.ma.isMaskedArray(X):
            X = unpack(X)[0]
        if not labelled:
            X = check_array(X, allow_nd=True, ensure_all_finite=False, estimator=self)
        return validate_data(self, X, reset=reset, skip_check_array=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        return tags


class RobustTucker(_Transformer):
    """Features from a robust Tucker model. The parameters are those of `decompose`."""

    def __init__(
        self,
        ranks: Sequence[int] | None = None,
        *,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        self.ranks = ranks
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.threads = threads
        self.seed = seed

    def _decompose(self, X: Any) -> Decomposition[Any]:
        return decompose(X, "tucker", **self.get_params())

    def _with_factor(self, factor: Array) -> Model:
        return Model.from_tucker(self.model_.core, [factor, *self.model_.factors[1:]])


class RobustCP(_Transformer):
    """Features from a robust CP model. The parameters are those of `decompose`."""

    def __init__(
        self,
        rank: int | None = None,
        *,
        nonnegative: bool = False,
        tolerance: float | None = None,
        max_iterations: int | None = None,
        threads: int | None = None,
        seed: int = 0,
    ) -> None:
        self.rank = rank
        self.nonnegative = nonnegative
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.threads = threads
        self.seed = seed

    def _decompose(self, X: Any) -> Decomposition[Any]:
        options = self.get_params()
        return decompose(X, "cp", options.pop("rank"), **options)

    def _with_factor(self, factor: Array) -> Model:
        return Model.from_cp(self.model_.weights, [factor, *self.model_.factors[1:]])
