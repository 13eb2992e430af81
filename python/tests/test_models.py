import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import thresh


def test_the_command_and_the_package_share_their_models(tmp_path, truth, spiked):
    np.save(tmp_path / "x.npy", spiked[:20])
    command = [sys.executable, "-c", "import thresh_command; thresh_command.main()"]
    subprocess.run([*command, "decompose", "x.npy", "-o", "out"], cwd=tmp_path, check=True)
    thresh.decompose(spiked[:20]).model.save(tmp_path / "mine.npz")
    assert (tmp_path / "mine.npz").read_bytes() == (tmp_path / "out/model.npz").read_bytes()

    model = thresh.load(tmp_path / "out")
    assert_allclose(model.reconstruct(), truth[:20], atol=1e-4)
    new = model.project(spiked[20:])
    assert_allclose(new.low_rank, truth[20:], atol=1e-4)
    assert new.coefficients.shape == (10, 2) and new.samples.determined.all()


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "model.npz").write_text("no")
    with pytest.raises(ValueError, match=r"^not a model"):
        thresh.load(tmp_path)


def test_columns_in_another_order_are_refused(rng):
    x = pd.DataFrame(np.outer(rng.random(40), range(1, 9)), columns=list("abcdefgh"))
    model = thresh.decompose(x).model
    pd.testing.assert_frame_equal(model.project(x[:3]).low_rank, x[:3], atol=1e-5)
    with pytest.raises(ValueError, match="'h' where the model has 'a'"):
        model.project(x.iloc[:, ::-1])


def test_modes_in_another_order_are_refused(truth):
    x = xr.DataArray(truth[:, :20], dims=("day", "origin", "destination"))
    with pytest.raises(ValueError, match="transpose"):
        thresh.decompose(x).model.project(x.transpose("day", "destination", "origin"))


def test_tucker_features_keep_the_distances_of_the_clean_samples(truth, spiked):
    fitted = thresh.RobustTucker().fit(spiked[:20])
    features = fitted.transform(spiked[20:])
    clean = truth[20:].reshape(10, -1)
    assert_allclose(features @ features.T, clean @ clean.T, atol=1e-2)
    assert_allclose(fitted.inverse_transform(features), truth[20:], atol=1e-4)
    assert fitted.score_samples(np.stack([truth[0], truth[1, ::-1], truth[2]])).argmin() == 1


def test_a_pipeline_clones_pickles_and_predicts(rng):
    factors = rng.standard_normal((3, 24, 2))
    x, y = np.einsum("ir,jr,kr->ijk", *factors), factors[0] @ [2, -1]
    x = np.ma.array(x, mask=rng.random(x.shape) < 0.1)
    x.data[x.mask] = 0.1
    pipeline = clone(make_pipeline(thresh.RobustCP(rank=2), LinearRegression()))
    fitted = pickle.loads(pickle.dumps(pipeline.fit(x[:16], y[:16])))
    assert_allclose(fitted.predict(x[16:]), y[16:], atol=1e-4)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("transformer", [thresh.RobustTucker(), thresh.RobustCP(rank=1)])
def test_scikit_learns_own_checks(transformer):
    check_estimator(transformer)
