import pickle
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import tensorly
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import thresh


def test_both_parts_the_factors_and_the_outliers_are_the_planted_ones(truth, spiked):
    result = thresh.decompose(spiked)
    assert result.ranks == (2, 3, 4) and not result.doubtful
    assert_allclose(result.low_rank, truth, atol=1e-4)
    assert_allclose(result.sparse, spiked - truth, atol=1e-4)
    assert_allclose(tensorly.tucker_to_tensor((result.core, result.factors)), truth, atol=1e-4)
    assert result.outlier_fraction == pytest.approx(np.mean(spiked != truth), abs=1e-3)
    places = tuple(result.outliers[f"mode_{mode}"] for mode in range(3))
    assert_array_equal(result.outliers.observed, spiked[places])
    assert_allclose(result.scores(-1).outlier_share, (spiked != truth).mean((0, 1)), atol=3e-3)


def test_cp_takes_its_own_options(rng):
    truth = np.einsum("ir,jr,kr->ijk", *rng.random((3, 20, 2)))
    result = thresh.decompose(truth, "cp", 2, nonnegative=True)
    assert_allclose(tensorly.cp_to_tensor((result.weights, result.factors)), truth, atol=1e-4)
    assert min(factor.min() for factor in result.factors) >= 0
    assert not hasattr(result, "core")


@pytest.mark.parametrize("method", ["snn", "hooi"])
def test_other_methods_return_clean_data(truth, method):
    assert_allclose(thresh.decompose(truth, method).low_rank, truth, atol=1e-2)


def test_a_contiguous_array_is_not_copied(truth):
    large = np.tile(truth, (20, 1, 1))
    large.flags.writeable = False
    thresh.decompose(truth)
    tracemalloc.start()
    thresh.decompose(large)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < large.nbytes / 10


@pytest.mark.parametrize(
    "convert",
    [
        np.asfortranarray,
        lambda x: x.astype(">f8"),
        lambda x: x.astype(np.longdouble),
        lambda x: x.repeat(2, axis=1)[:, ::2],
        lambda x: x.tolist(),
    ],
)
def test_storage_does_not_change_the_result(spiked, convert):
    assert_array_equal(
        thresh.decompose(convert(spiked)).low_rank, thresh.decompose(spiked).low_rank
    )


def test_masked_entries_are_filled_and_the_input_is_kept(rng, truth):
    gaps = rng.random(truth.shape) < 0.3
    x = np.ma.array(np.where(gaps, 7, truth), mask=gaps)
    low_rank = thresh.decompose(x).low_rank
    assert np.ma.isMaskedArray(low_rank) and not np.ma.is_masked(low_rank)
    assert_allclose(low_rank, truth, atol=1e-4)
    assert (x.data[gaps] == 7).all()


def test_xarray_labels_come_back(truth):
    days = pd.date_range("2026-01-01", periods=25)
    coords = {"site": [f"<s{i}>" for i in range(30)], "day": days, "height": ("site", range(30))}
    x = xr.DataArray(truth, coords, ("site", "day", "band"), "ozone", {"units": "ppb"})
    x[3, 4, 5] = 1000
    result = thresh.decompose(x)
    xr.testing.assert_identical(result.sparse * 0, x * 0)
    assert result.low_rank.attrs == x.attrs
    assert result.outliers.iloc[0, :4].tolist() == ["<s3>", days[4], 5, 1000]
    assert result.scores("day").outlier_share.idxmax() == days[4]
    for page in result._repr_html_(), result.report()._repr_html_():
        assert "s3" in page and "<s3>" not in page


def test_nullable_columns_and_a_multiindex(rng):
    truth = np.outer(rng.uniform(1, 2, 60), rng.uniform(1, 2, 12))
    index = pd.MultiIndex.from_product([list("abc"), range(20)], names=["shop", "week"])
    x = pd.DataFrame(truth, index).astype("Float64").mask(rng.random(truth.shape) < 0.1)
    pd.testing.assert_frame_equal(
        thresh.decompose(x).low_rank, pd.DataFrame(truth, index), atol=1e-4
    )


def test_a_result_pickles_before_any_part_is_made(truth, spiked):
    result = pickle.loads(pickle.dumps(thresh.decompose(spiked)))
    assert_allclose(result.low_rank + result.sparse, spiked, atol=1e-4)
    assert result.core.shape == (2, 3, 4) and len(result.outliers) == np.sum(spiked != truth)


def test_an_input_that_has_changed_is_noticed(truth, spiked):
    result = thresh.decompose(spiked)
    spiked[1, 2, 3] += 1
    assert_allclose(result.low_rank, truth, atol=1e-4)
    with pytest.raises(ValueError, match="changed"):
        _ = result.sparse


def test_a_doubt_is_a_warning_at_the_callers_line(rng):
    with pytest.warns(thresh.ThreshWarning) as caught:
        result = thresh.decompose(rng.standard_normal((15, 15, 15)))
    assert result.doubtful and str(caught[0].message) == result.warnings[0]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("x", "options", "words"),
    [
        (None, {"ranks": (2, 2, 99)}, "99"),
        (None, {"ranks": 2.5}, "ranks"),
        (None, {"method": "pca"}, "method"),
        (None, {"rank": 3}, "rank"),
        (None, {"eta": 1}, 'eta does not apply to method="tucker"'),
        (None, {"max_iterations": 0}, "max_iterations"),
        ("data.npy", {}, "not str"),
        (np.ones((0, 3)), {}, r"\(0, 3\)"),
        (np.ones((3, 3), complex), {}, "complex"),
        (np.full((9, 9), np.nan), {}, "missing"),
        (pd.DataFrame({"town": ["a", "b"], "n": [1, 2]}), {}, "town.*set_index"),
    ],
)
def test_bad_input_is_refused_in_pythons_terms(truth, x, options, words):
    with pytest.raises(ValueError, match=words) as caught:
        thresh.decompose(truth if x is None else x, **options)
    assert not re.search("--|java", str(caught.value))


def meters():
    """Starts on a Wednesday, so that the folded tensor has places with no row."""
    times = pd.date_range("2026-03-04", periods=24 * 40, freq="h")
    shape = (2 + np.sin(times.hour / 4)) * (1 + times.weekday / 9)
    return pd.DataFrame(np.outer(shape, [3.1, 4.2, 5.3]), times, ["a", "b", "c"])


def test_folding_gives_calendar_modes_and_parts_like_the_input():
    clean = meters()
    x = clean.copy()
    x.loc["2026-03-13 09:00", "b"] = 500

    result = pickle.loads(pickle.dumps(thresh.decompose(x, fold="day,week")))

    assert (result.shape, result.ranks) == ((6, 7, 24, 3), (1, 1, 1, 1))
    pd.testing.assert_frame_equal(result.low_rank, clean, atol=1e-3)
    assert result.sparse.stack().idxmax() == (pd.Timestamp("2026-03-13 09:00"), "b")
    assert list(result.outliers.columns[:3]) == ["week", "weekday", "time_of_day"]
    assert result.scores("time_of_day").index[9] == result.outliers.time_of_day[0]
    week = x["2026-03-09":"2026-03-15"]
    projected = result.model.project(week, "week", fold=["day", "week"])
    pd.testing.assert_frame_equal(projected.low_rank, clean.loc[week.index], atol=1e-3)


def test_folding_refuses_what_has_no_times_or_no_such_cycle():
    with pytest.raises(ValueError, match="times as the labels"):
        thresh.decompose(meters().to_numpy(), fold="day")
    with pytest.raises(ValueError, match="choose among"):
        thresh.decompose(meters(), fold="fortnight")


def test_ranks_are_compared():
    rng = np.random.default_rng(0)
    x = np.einsum("ir,jr,kr->ijk", *rng.standard_normal((3, 16, 2)))
    x += 0.05 * rng.standard_normal(x.shape)

    evidence = thresh.decompose(x, "cp", compare_ranks=range(1, 4)).rank_evidence

    assert evidence is not None
    assert list(evidence.index) == [1, 2, 3]
    assert evidence.explained[1] < 0.95 < evidence.explained[2]
    assert evidence.split_half[3] < 0.95 < evidence.split_half[2]
    with pytest.raises(ValueError, match='method="cp"'):
        thresh.decompose(x, compare_ranks=3)
