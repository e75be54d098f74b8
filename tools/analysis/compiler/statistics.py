"""Code for correlations, distributions, outliers and tests of difference."""

from itertools import combinations

from tools.analysis.compiler import charts
from tools.analysis.compiler.measures import aggregate, prepare
from tools.analysis.compiler.script import Script, cell, fences, masks
from tools.analysis.compiler.selection import (
    make_keys,
    name_keys,
    required_keys,
    select_rows,
    write_groupby,
)
from tools.errors import CitecrewError

MOST_CORRELATED = 30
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
        "    names = ['First', 'Second', 'Correlation', 'p-value', 'Rows']",
        "    return pd.DataFrame(found, columns=names)",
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
        f"names = {_row_names([*script.keys, *varying])}",
        "figure = go.Figure(go.Bar(x=shown['Correlation'], y=names, orientation='h'"
        f"{charts.colour(script)}))",
    )
    names = charts.axis("", category=True) | {"autorange": "reversed"}
    charts.layout(script, charts.axis("Correlation") | {"range": [-1, 1]}, names)


def _row_names(columns: list[str]) -> str:
    return f"[' · '.join(map(str, row)) for row in shown[{columns!r}].values]"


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
        f"parts = {{key: described(part) for key, part in {write_groupby(script)}}}",
        "if parts:",
        f"    result = pd.concat(parts, names={script.keys!r}).droplevel(-1).reset_index()",
        "else:",
        f"    result = rows[{script.keys!r}].join(described(rows))",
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
        f"    x={_row_names(varying)},",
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
            f"samples = [values.astype(float) for _, values in {cell(measure.column, 'groups')}]",
            "samples = [values for values in samples if len(values) > 1]",
            "if len(samples) == 2:",
            "    test, p = 'Welch t-test', stats.ttest_ind(*samples, equal_var=False).pvalue",
            "else:",
            "    test = 'one-way ANOVA'",
            "    p = stats.f_oneway(*samples).pvalue if samples[1:] else np.nan",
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
