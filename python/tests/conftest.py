import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def truth(rng):
    """A tensor of multilinear ranks (2, 3, 4)."""
    factors = [rng.standard_normal(shape) for shape in ((30, 2), (25, 3), (20, 4))]
    core = rng.standard_normal((2, 3, 4))
    return np.ascontiguousarray(np.einsum("abc,ia,jb,kc->ijk", core, *factors, optimize=True))


@pytest.fixture
def spiked(rng, truth):
    return truth + np.where(rng.random(truth.shape) < 0.05, rng.uniform(20, 50, truth.shape), 0)
