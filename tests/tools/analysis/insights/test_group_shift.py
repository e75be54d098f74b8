import numpy as np
import pandas as pd
import pytest

from harness.generated_sales import noise, scale_revenue

PRICES = {"Desk": 5000, "Chair": 1800, "Lamp": 160, "Shelf": 240}


def shifts(found):
    return [it for it in found if it.kind == "shift"]


def skewed_sales():
    sales = noise(rows=1500, spread="uniform")[["date", "region", "product", "revenue"]]
    return sales.assign(revenue=sales["revenue"] * sales["product"].map(PRICES))


def shops():
    months = pd.date_range("2023-01-01", periods=36, freq="MS")
    sizes = {"London": 200, "Leeds": 90, "York": 40, "Bath": 35, "Hull": 30}
    rows = [(month, shop, size) for month in months for shop, size in sizes.items()]
    frame = pd.DataFrame(rows, columns=["month", "shop", "revenue"])
    frame["revenue"] *= np.random.default_rng(0).normal(1000, 50, len(frame))
    return frame


def test_a_fall_in_one_region_is_found_beneath_a_skewed_product_mix(findings):
    sales = skewed_sales()
    is_west, year = sales["region"] == "West", sales["date"].dt.year
    sales = scale_revenue(sales, is_west & (year == 2024), 0.5)
    [shift] = shifts(findings(sales))
    assert (shift.headline, shift.direction) == ("Total revenue for West fell", -1)
    result = dict(zip(shift.computation.columns, shift.computation.rows[0], strict=True))
    assert result["After"] == pytest.approx(sales.loc[is_west & (year == 2024), "revenue"].sum())
    assert result["Rest after"] == pytest.approx(
        sales.loc[~is_west & (year == 2024), "revenue"].sum()
    )
    assert shift.computation.figure


def test_a_group_that_loses_orders_is_found(findings):
    sales = noise()[["date", "region", "revenue"]]
    is_lost = (sales["region"] == "East") & (sales["date"] >= "2024") & (sales.index % 4 > 0)
    assert [it.about for it in shifts(findings(sales[~is_lost]))] == ["East"]


@pytest.mark.parametrize("closes", [False, True])
def test_one_shop_among_steady_ones_is_found(findings, closes):
    frame = shops()
    is_hit = (frame["shop"] == "York") & (frame["month"] >= "2025-01-01")
    frame = frame[~is_hit] if closes else scale_revenue(frame, is_hit, 0.55)
    assert [(it.about, it.direction) for it in shifts(findings(frame))] == [("York", -1)]


def test_growth_that_all_groups_share_is_no_shift(findings):
    sales = skewed_sales()
    assert shifts(findings(scale_revenue(sales, sales["date"] >= "2024", 2))) == []


def test_groups_that_follow_one_another_in_time_are_no_shift(findings):
    sales = noise()[["date", "revenue"]]
    sales["campaign"] = np.where(sales["date"] >= "2024-03-01", "Later", "Earlier")
    assert shifts(findings(sales)) == []
