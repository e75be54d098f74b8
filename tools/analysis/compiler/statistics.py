"""Code for correlations, distributions, outliers, tests of difference and forecasts."""

from itertools import combinations

from tools.analysis.compiler import charts
from tools.analysis.compiler.measures import PERCENT, aggregate, prepare
from tools.analysis.compiler.script import Script, cell, fences, masks, period_name
from tools.analysis.compiler.selection import (
    grouped,
    make_keys,
    name_keys,
    required_keys,
    select_rows,
)
from tools.analysis.periods import PER_YEAR, grain_of, partial_periods
from tools.errors import CitecrewError

MOST_CORRELATED = 30
FEWEST_PERIODS = 8
SHAPIRO_ROWS = 5000


def correlation(script: Script) -> None:
    plan, schema = script.plan, script.schema
    measures = [name for name, column in schema.columns.items() if column.role == "measure"]
    names = plan.columns if plan.columns[1:] else [*plan.columns, *measures[:MOST_CORRELATED]]
    names = list(dict.fromkeys(names))
    pairs = [list(pair) for pair in combinations(names, 2)]
    pairs = pairs[: len(names) - 1] if len(plan.columns) == 1 else pairs
    if not pairs:
        raise CitecrewError("A correlation needs two different number columns; name another.")
    script.add("from scipy import stats", "")
    select_rows(script, names, [*required_keys(plan), *(names if len(pairs) == 1 else [])])
    for name in names:
        if schema[name].type != "number":
            script.add("# Of two values, the one that sorts last counts as 1.")
            script.add(f"{cell(name)} = {cell(name)}.rank(method='dense') - 1")
    make_keys(script)
    test = "spearmanr" if plan.method == "spearman" else "pearsonr"
    script.add(
        "rows_used = len(rows)",
        "",
        "def described(rows):",
        "    found = []",
        f"    for first, second in {pairs!r}:",
        "        pair = rows[[first, second]].dropna().astype(float)",
        "        varies = len(pair) > 2 and pair.nunique().min() > 1",
        f"        r, p = stats.{test}(pair[first], pair[second]) if varies else (np.nan, np.nan)",
        "        found.append([first, second, r, p, len(pair)])",
        "    return pd.DataFrame(found, columns=['First', 'Second', 'Correlation', 'p-value', 'Rows'])",
    )
    _apply(script)
    strongest = plan.order == "ascending"
    script.add(f"result = result.sort_values('Correlation', key=abs, ascending={strongest!r})")
    if plan.limit and plan.limit > 1:
        script.add(f"result = result.head({plan.limit})")
    if plan.style.chart != "none":
        _correlation_chart(script, pairs)


def _correlation_chart(script: Script, pairs: list[list[str]]) -> None:
    if len(pairs) == 1 and not script.keys:
        (first, second), most = pairs[0], charts.MOST_POINTS
        script.add(
            "",
            f"shown = rows.sample(min(len(rows), {most}), random_state=0)",
            f"figure = go.Figure(go.Scatter(x={cell(first, 'shown')}, y={cell(second, 'shown')}, "
            f"mode='markers', opacity=0.5{charts.colour(script)}))",
        )
        log = script.plan.style.log
        axes = [charts.axis(name, script.schema[name].format, log=log) for name in pairs[0]]
        note = f"at most {most:,} rows are drawn" if script.schema.table.rows > most else ""
        charts.layout(script, *axes, note=note)
        return
    varying = ["Second"] if len(script.plan.columns) == 1 else ["First", "Second"] * bool(pairs[1:])
    script.add(
        "",
        f"shown = result.head({charts.MOST_BARS})",
        f"names = [' · '.join(map(str, row)) for row in shown[{[*script.keys, *varying]!r}].values]",
        "figure = go.Figure(go.Bar(x=shown['Correlation'], y=names, orientation='h'"
        f"{charts.colour(script)}))",
    )
    names = charts.axis("", category=True) | {"autorange": "reversed"}
    charts.layout(script, charts.axis("Correlation") | {"range": [-1, 1]}, names)


def distribution(script: Script) -> None:
    plan = script.plan
    columns = {
        "Column": "name",
        "Rows": "len(values)",
        "Mean": "values.mean()",
        "Standard deviation": "values.std()",
        "Lowest": "values.min()",
        "Lower quartile": "values.quantile(0.25)",
        "Median": "values.median()",
        "Upper quartile": "values.quantile(0.75)",
        "Highest": "values.max()",
        "Skewness": "values.skew()",
    }
    _format_as_column(script, list(columns)[2:-1])
    if plan.method == "normality":
        script.add("from scipy import stats", "")
        test = f"(stats.shapiro if len(values) <= {SHAPIRO_ROWS} else stats.normaltest)"
        columns["p-value"] = f"{test}(values).pvalue if len(values) > 2 else np.nan"
    _describe_columns(script, [], columns)
    if plan.style.chart == "none":
        return
    if script.keys or plan.columns[1:]:
        _boxes(script)
    else:
        _histogram(script)


def outliers(script: Script) -> None:
    low, high = fences("values", script.plan)
    columns = {
        "Column": "name",
        "Outliers": "len(outliers)",
        "Rows": "len(values)",
        "Usual from": "low",
        "Usual to": "high",
        "Lowest outlier": "outliers.min()",
        "Highest outlier": "outliers.max()",
    }
    _format_as_column(script, list(columns)[3:])
    steps = [f"low = {low}", f"high = {high}", "outliers = values[~values.between(low, high)]"]
    _describe_columns(script, steps, columns)
    if script.plan.style.chart != "none" and not script.keys:
        _histogram(script)
        script.add(
            "for limit in result[['Usual from', 'Usual to']].iloc[0]:",
            "    if len(values) and values.min() <= limit <= values.max():",
            "        figure.add_vline(limit, line_dash='dash', line_color='grey')",
        )


def _format_as_column(script: Script, names: list[str]) -> None:
    styles = {script.schema[name].format for name in script.plan.columns}
    if len(styles) == 1:
        script.formats |= dict.fromkeys(names, styles.pop())


def _describe_columns(script: Script, steps: list[str], columns: dict[str, str]) -> None:
    plan = script.plan
    select_rows(script, [], [*required_keys(plan), *([] if plan.columns[1:] else plan.columns)])
    make_keys(script)
    script.add("rows_used = len(rows)", "", "def described(rows):", "    found = []")
    script.add(f"    for name in {plan.columns!r}:")
    script.add(
        *(f"        {line}" for line in ["values = rows[name].dropna().astype(float)", *steps])
    )
    script.add("        found.append({")
    script.add(*(f"            {name!r}: {value}," for name, value in columns.items()))
    script.add("        })", "    return pd.DataFrame(found)")
    _apply(script)


def _apply(script: Script) -> None:
    if not script.keys:
        script.add("", "result = described(rows)")
        return
    script.add(
        "",
        f"parts = {{key: described(part) for key, part in {grouped(script)}}}",
        f"result = pd.concat(parts, names={script.keys!r}) if parts else described(rows)",
        f"result = result.droplevel(-1).reset_index() if parts else result.assign(**dict.fromkeys({script.keys!r}))",
    )
    name_keys(script)


def _histogram(script: Script) -> None:
    name = script.plan.columns[0]
    column = script.schema[name]
    is_few = column.whole and column.distinct <= 2 * charts.MOST_BARS
    script.add("", f"values = {cell(name)}.astype(float)")
    if is_few:
        script.add("counts = values.value_counts().sort_index()")
        bars = "x=counts.index, y=counts"
    else:
        script.add("counts, edges = np.histogram(values, bins=30)")
        bars = "x=(edges[:-1] + edges[1:]) / 2, y=counts"
    script.add(f"figure = go.Figure(go.Bar({bars}{charts.colour(script)}))")
    rows = charts.axis("Number of rows", log=script.plan.style.log)
    charts.layout(script, charts.axis(name, column.format), rows, bargap=0.05)


def _boxes(script: Script) -> None:
    plan = script.plan
    varying = [*script.keys, *(["Column"] if plan.columns[1:] else [])]
    script.add(
        "",
        f"shown = result.head({charts.MOST_BARS})",
        "figure = go.Figure(go.Box(",
        f"    x=[' · '.join(map(str, row)) for row in shown[{varying!r}].values],",
        "    lowerfence=shown['Lowest'], q1=shown['Lower quartile'], median=shown['Median'],",
        f"    q3=shown['Upper quartile'], upperfence=shown['Highest']{charts.colour(script)},",
        "))",
    )
    sizes = "" if plan.columns[1:] else plan.columns[0]
    charts.layout(
        script,
        charts.axis(" · ".join(script.keys), category=True),
        charts.axis(sizes, script.formats.get("Median"), log=plan.style.log),
        note="whiskers reach the lowest and highest values",
    )


def difference(script: Script) -> None:
    measure = script.plan.measures[0]
    script.add("from scipy import stats", "")
    prepare(script)
    script.add("rows_used = len(rows)", "")
    aggregate(script, "result =")
    label, count = script.labels[0], script.name("Rows")
    script.add(f"{cell(count, 'result')} = groups.size()")
    if measure.column:
        script.add(
            f"samples = [values.astype(float) for _, values in {cell(measure.column, 'groups')} if len(values) > 1]",
            "if len(samples) == 2:",
            "    test, p = 'Welch t-test', stats.ttest_ind(*samples, equal_var=False).pvalue",
            "else:",
            "    test, p = 'one-way ANOVA', stats.f_oneway(*samples).pvalue if samples[1:] else np.nan",
        )
    else:
        script.add(
            f"counts = pd.crosstab({cell(script.keys[0])}, {masks(measure.where, script)})",
            "test = 'chi-square test'",
            "p = stats.chi2_contingency(counts).pvalue if min(counts.shape) > 1 else np.nan",
        )
    script.add(f"result = result.reset_index().sort_values({label!r}, ascending=False)")
    script.add(f"{cell(script.name('Test'), 'result')} = test")
    script.add(f"{cell(script.name('p-value'), 'result')} = p")
    name_keys(script)
    charts.by_group(script, [label])


def forecast(script: Script) -> None:
    plan = script.plan
    grain, measure = grain_of(plan), plan.measures[0]
    script.add("from statsmodels.tsa.exponential_smoothing.ets import ETSModel", "")
    prepare(script)
    script.add("rows_used = len(rows)", "")
    aggregate(script, "history =")
    (key,), (label,) = script.keys, script.labels
    style = script.formats[label]
    names = [script.name(name, style) for name in ("Forecast", "Low (95%)", "High (95%)")]
    errors = [script.name(name, PERCENT) for name in ("Back-test error", "Naive error")]
    script.add(f"history = {cell(label, 'history')}.astype(float)")
    if partial := list(partial_periods(plan, script.schema)):
        named = period_name("history.index.to_series()", grain, plan.year_start)
        script.add(
            "# These periods are incomplete.", f"history = history[~{named}.isin({partial!r})]"
        )
    season = 7 if grain == "day" else PER_YEAR[grain] if grain != "week" else 1
    script.add(
        "",
        "def predicted(past, steps):",
        f"    season = {season} if {season} > 1 and len(past) >= {2 * season + 2} else None",
        "    scale = past.abs().mean() or 1",
        "    fits = [",
        "        ETSModel(pd.Series(past.to_numpy() / scale), trend=trend, seasonal=period and 'add',",
        "                 seasonal_periods=period).fit(disp=False)",
        "        for trend in (None, 'add') for period in dict.fromkeys([None, season])",
        "    ]",
        "    best = min(fits, key=lambda fit: fit.aicc)",
        "    return best.get_prediction(len(past), len(past) + steps - 1).summary_frame() * scale",
        "",
        f"if len(history) < {FEWEST_PERIODS}:",
        "    result = pd.DataFrame({'Complete periods': [len(history)]})",
        "else:",
    )
    start = len(script.lines)
    periods = "pd.period_range(history.index[0], history.index[-1])"
    script.add(
        f"history = history.reindex({periods}).{'fillna(0)' if measure.adds_up else 'interpolate()'}",
        "# Back-test: forecast the last periods from those before, and against repeating one.",
        f"held = min({max(plan.horizon, 3)}, len(history) // 4)",
        "past, actual = history.iloc[:-held], history.iloc[-held:].to_numpy()",
        "guesses = [predicted(past, held)['mean'].to_numpy(), past.iloc[-1]]",
        "errors = [np.abs(actual - guess).sum() / np.abs(actual).sum() for guess in guesses]",
        f"ahead = predicted(history, {plan.horizon}).reset_index(drop=True)",
        "if history.min() >= 0:",
        "    ahead = ahead.clip(lower=0)",
        f"periods = pd.Series(pd.period_range(history.index[-1] + 1, periods={plan.horizon}))",
    )
    values = ["ahead['mean']", "ahead['pi_lower']", "ahead['pi_upper']", "errors[0]", "errors[1]"]
    columns = {key: period_name("periods", grain, plan.year_start)}
    script.frame(
        "result =", columns | dict(zip([*names, *errors], values, strict=True)), one_row=False
    )
    if plan.style.chart != "none":
        _forecast_chart(script)
    script.lines[start:] = [f"    {line}".rstrip() for line in script.lines[start:]]


def _forecast_chart(script: Script) -> None:
    label = script.labels[0]
    script.add(
        "",
        "future = periods.dt.start_time",
        "figure = go.Figure([",
        "    go.Scatter(name='Actual', x=history.index.start_time, y=history, mode='lines'"
        f"{charts.colour(script)}),",
        "    go.Scatter(name='Forecast', x=future, y=ahead['mean'], mode='lines+markers', line_dash='dash'),",
        "    go.Scatter(name='95% interval', x=[*future, *future[::-1]], mode='lines', fill='toself',",
        "               y=[*ahead['pi_upper'], *ahead['pi_lower'][::-1]], line_width=0, opacity=0.4),",
        "])",
    )
    sizes = charts.axis(label, script.formats[label], log=script.plan.style.log)
    charts.layout(script, charts.axis(script.keys[0]), sizes)
