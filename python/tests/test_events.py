import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import thresh


@pytest.fixture
def usual():
    hours = pd.date_range("2026-03-02", periods=24 * 42, freq="h", tz="Europe/Paris", name="time")
    day = 2 + np.sin(hours.hour.to_numpy() * np.pi / 12)
    return pd.DataFrame(np.outer(day, [100, 150, 200]), hours, pd.Index([7, 8, 9], name="shop"))


@pytest.fixture
def wide(rng, usual):
    table = usual.apply(rng.poisson)
    table.iloc[300:306, 1] *= 3
    return table


def strongest(result):
    return result.events.loc[0, ["start", "end", "where"]].tolist()


def test_a_wide_table_keeps_its_labels_and_time_zone(usual, wide):
    result = thresh.events(wide)
    assert strongest(result) == [wide.index[300], wide.index[305], "8"]
    pd.testing.assert_frame_equal(result.expected, usual, rtol=0.2)
    assert (result.deviation.iloc[300:306, 1] > 5).all()


def test_long_tables_in_any_order_give_the_same(wide):
    expected = thresh.events(wide).expected.stack()
    series = wide.stack().rename("sales")
    assert_allclose(thresh.events(series).expected, expected, rtol=1e-3)

    long = series.reset_index().sample(frac=1, random_state=0)
    result = thresh.events(long, index=["time", "shop"])
    assert result.expected[["time", "shop"]].equals(long[["time", "shop"]])
    assert_allclose(result.expected.sales.sort_index(), expected, rtol=1e-3)
    assert strongest(thresh.events(long.astype({"shop": str})))[2] == "8"
    with pytest.raises(ValueError, match="index"):
        thresh.events(long)


def test_a_saved_model_judges_new_rows(tmp_path, wide):
    pickle.loads(pickle.dumps(thresh.events(wide[:-24]))).model.save(tmp_path / "model.npz")
    today = wide[-24:].copy()
    assert thresh.events(today, model=tmp_path).events.empty
    today.iloc[5, 0] = 2000
    assert strongest(thresh.events(today, model=tmp_path)) == [today.index[5], today.index[5], "7"]


def test_times_as_text_are_refused_with_the_remedy(wide):
    with pytest.raises(ValueError, match="to_datetime"):
        thresh.events(wide.set_axis(wide.index.astype(str)))
