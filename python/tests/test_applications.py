import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import thresh


def test_repair_changes_only_what_it_says(rng):
    rows, columns = np.ogrid[:64, :64]
    truth = (2000 + 900 * np.sin(rows / 9) * np.cos(columns / 7)).astype(np.uint16)
    hit = rng.random(truth.shape) < 0.03
    x = np.where(hit, 60000, truth).astype(np.uint16)
    result = thresh.repair(x)
    assert result.data.dtype == np.uint16 and result.changed[hit].all()
    assert_array_equal(result.changed, result.data != x)
    assert_allclose(result.data, truth, atol=40)


@pytest.mark.filterwarnings("ignore::thresh.ThreshWarning")
def test_repair_keeps_each_columns_type(rng):
    truth = pd.DataFrame(np.outer(rng.uniform(50, 99, 200), range(5, 11)).round())
    truth = truth.astype(dict(enumerate(["Int64", "UInt16", "float32", "Float64", "int32", "f8"])))
    x = truth.copy()
    x.iloc[3, 0] = x.iloc[50, 1] = x.iloc[90, 2] = None
    x = x.astype(truth.dtypes)
    result = thresh.repair(x)
    assert result.filled == 3 and x.isna().sum().sum() == 3
    assert result.data.dtypes.equals(truth.dtypes)
    assert_allclose(result.data.astype(float), truth.astype(float), atol=5)


@pytest.mark.filterwarnings("ignore::thresh.ThreshWarning")
def test_repair_keeps_integers_that_no_float_holds():
    x = pd.Series([2**60 + 1 + 10**6 * k for k in range(100)], dtype="Int64")
    x[50] = None
    data = thresh.repair(x).data
    assert data.drop(50).equals(x.drop(50)) and x[49] < data[50] < x[51]


def test_repair_fills_a_masked_series_of_integers():
    truth = np.rint(100 * np.sin(np.arange(400) / 20)).astype(np.int8)
    x = np.ma.array(truth.copy(), mask=np.arange(400) % 50 == 25)
    x.data[x.mask] = 0
    data = thresh.repair(x).data
    assert data.dtype == np.int8 and not np.ma.is_masked(data)
    assert_allclose(data, truth, atol=3)


def test_denoising_comes_nearer_the_truth(rng):
    rows, columns = np.ogrid[:64, :64]
    truth = np.sin(rows / 9) * np.cos(columns / 7)
    result = thresh.repair(truth + rng.normal(0, 0.2, truth.shape), denoise=True)
    assert np.std(result.data - truth) < 0.1


def test_a_long_gap_in_a_timed_series_is_filled_from_its_cycles(rng):
    hours = pd.date_range("2026-03-02", periods=24 * 56, freq="h")
    truth = pd.Series(rng.uniform(50, 150, 24)[hours.hour] * (1 + (hours.weekday < 5)), hours)
    x = truth + rng.standard_normal(len(truth))
    x.iloc[530:630] = np.nan
    result = thresh.repair(x)
    assert_allclose(result.data, truth, atol=8)
    assert_array_equal(result.uncertainty > 0, result.changed)


@pytest.fixture
def clip(rng):
    scene = rng.integers(60, 120, (48, 64, 3))
    frames = (scene + rng.integers(-2, 3, (40, *scene.shape))).astype(np.uint8)
    moving = np.zeros(frames.shape[:3], bool)
    for time, mask in enumerate(moving):
        mask[16:32, time : time + 12] = True
    frames[moving] = 250, 200, 220
    return frames, moving, scene


def overlap(a, b):
    return np.sum(a & b) / np.sum(a | b)


def test_foreground_finds_a_moving_block(clip):
    frames, moving, scene = clip
    x = xr.DataArray(frames, {"colour": list("rgb")}, ("time", "y", "x", "colour"))
    result = thresh.foreground(x)
    assert result.mask.dims == ("time", "y", "x") and result.background.dims == x.dims
    assert overlap(result.mask.to_numpy(), moving) > 0.8
    assert np.abs(result.background.to_numpy() - scene).mean() < 3


def test_foreground_takes_floats_in_any_unit(clip):
    frames, moving, scene = clip
    result = thresh.foreground(frames[..., 0] / 255 - 7)
    assert overlap(result.mask, moving) > 0.8
    assert np.abs(result.background + 7 - scene[..., 0] / 255).mean() < 3 / 255
