"""A picture shows the values of the figure, or says that it cannot."""

import pytest
from matplotlib.figure import Figure

from research.exports.charts.picture import draw, draw_traces
from research.exports.charts.text import number


def axes_of(*traces, **layout):
    canvas = Figure(layout="constrained")
    draw_traces(canvas, {"data": list(traces), "layout": layout})
    canvas.draw_without_rendering()
    return canvas.axes[0]


def bar(y, x=("a", "b"), **more):
    return {"type": "bar", "x": list(x), "y": y, **more}


def spans(axes):
    return [(round(p.get_center()[0]), p.get_y(), p.get_y() + p.get_height()) for p in axes.patches]


def labels(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def test_stacked_bars_pile_up_by_name_with_losses_below_zero():
    axes = axes_of(bar([1, 2]), bar([5, -3], x="ba"), barmode="relative")
    assert spans(axes) == [(0, 0, 1), (1, 0, 2), (1, 2, 7), (0, 0, -3)]


def test_grouped_bars_stand_side_by_side():
    first, _, second, _ = axes_of(bar([1, 2]), bar([3, 4])).patches
    assert first.get_x() + first.get_width() == pytest.approx(second.get_x())
    assert second.get_y() == 0


def test_flat_bars_follow_a_reversed_axis_and_its_money_ticks():
    trace = {"type": "bar", "orientation": "h", "y": ["R&amp;D", "b"], "x": [2e6, 1e6]}
    axes = axes_of(trace, yaxis={"autorange": "reversed"}, xaxis={"tickprefix": "$"})
    assert axes.yaxis_inverted()
    assert labels(axes.yaxis) == ["R&D", "b"]
    assert {"$0", "$1M"} <= set(labels(axes.xaxis))


def test_bars_sorted_by_total_keep_their_names():
    axes = axes_of(bar([1, 9]), xaxis={"categoryorder": "total descending"})
    assert (labels(axes.xaxis), spans(axes)) == (["b", "a"], [(1, 0, 1), (0, 0, 9)])


def test_a_waterfall_runs_from_its_start_to_its_total():
    steps = bar([10, -3, 0], "abc", type="waterfall", measure=["absolute", "relative", "total"])
    assert spans(axes_of(steps)) == [(0, 0, 10), (1, 10, 7), (2, 0, 7)]


def test_dates_are_spaced_by_time_and_areas_stack():
    area = {
        "x": ["2024-01", "2024-02-01", "2024-02-03T00:00:00"],
        "y": [1, 2, 3],
        "stackgroup": "a",
    }
    _, top = axes_of(area, area).lines
    assert list(top.get_xdata() - top.get_xdata()[0]) == [0, 31, 33]
    assert list(top.get_ydata()) == [2, 4, 6]


def test_a_band_fills_between_its_bounds():
    low, high = {"x": [1, 2], "y": [3, 4]}, {"x": [1, 2], "y": [5, 6], "fill": "tonexty"}
    [band] = axes_of(low, high).patches
    assert set(map(tuple, band.get_xy())) == {(1, 3), (2, 4), (1, 5), (2, 6)}


def test_a_histogram_counts_every_value():
    axes = axes_of({"type": "histogram", "x": [0.5, 1.5, 1.6, 9.9, None]})
    assert sum(patch.get_height() for patch in axes.patches) == 4


@pytest.mark.parametrize(
    "values", [{"y": [1, 2, 3, 4, 5]}, {"x": ["a"], "q1": [2], "median": [3], "q3": [4]}]
)
def test_a_box_spans_the_quartiles(values):
    [box] = axes_of({"type": "box", **values}).patches
    assert set(box.get_path().vertices[:, 1]) == {2, 4}


def test_a_heatmap_puts_each_value_in_its_cell():
    cells = {"type": "heatmap", "x": ["a", "b", "a"], "y": ["p", "p", "q"], "z": [1, 2, 3]}
    assert axes_of(cells).collections[0].get_array().tolist() == [[1, 2], [3, None]]


def test_a_pie_adds_up_repeated_labels():
    axes = axes_of({"type": "pie", "labels": ["a", "b", "a"], "values": [1, 1, 2]})
    assert [text.get_text() for text in axes.texts] == ["a  75.0%", "b  25.0%"]


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.25, ".1~%", "25%"),
        (-1234.5, "$,.2f", "-$1,234.50"),
        (1500, ".2s", "1.5k"),
        (3.89380531, ".3~r", "3.89"),
        (2, ".3~r", "2"),
        (2, ".3g", "2.00"),
        (123456, ",.3~r", "123,000"),
        (2024, "d", "2024"),
        (1e6, "?", "1,000,000"),
    ],
)
def test_numbers_follow_plotly_formats(value, pattern, text):
    assert number(value, pattern) == text


@pytest.mark.parametrize(
    ("trace", "cause"),
    [
        ({"type": "treemap"}, "treemap"),
        (bar([1, 2], xaxis="x2"), "several panels"),
        ({"type": "pie", "values": [1, -1]}, "negative"),
        (bar([1, 2, 3]), "do not fit"),
    ],
)
def test_what_cannot_be_drawn_is_said(trace, cause):
    assert cause in draw({"data": [trace]}, "Title", "Source").refusal


def test_dollar_signs_are_not_mathematics():
    title = r"From $5 to \frac{ $10"
    picture = draw({"data": [bar([1, 2])]}, title, "Source: sales.csv", "svg")
    assert not picture.refusal
    assert title.encode() in picture.content
    assert b"Source: sales.csv" in picture.content


@pytest.mark.parametrize("is_flat", [True, False])
def test_long_names_are_wrapped_and_not_cut(is_flat):
    names = [f"Customers of region {n} who called four times or more" for n in range(12)]
    trace = bar(names, x=range(12), orientation="h") if is_flat else bar(list(range(12)), names)
    axes = axes_of(trace)
    assert [" ".join(it.split()) for it in labels(axes.yaxis if is_flat else axes.xaxis)] == names


def test_a_legend_has_its_name():
    traces = bar([1, 2], name="yes"), bar([3, 4], name="no")
    [legend] = axes_of(*traces, legend={"title": {"text": "Overtime"}}).figure.legends
    assert legend.get_title().get_text() == "Overtime"
