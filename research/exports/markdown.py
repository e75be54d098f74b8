"""Answers as a Markdown file, with their charts and downloads beside it."""

from research.exports.material import Files, Material, charts_of, title_of
from research.report.markdown import render_markdown


def markdown_files(material: Material, stem: str) -> Files:
    charts = {chart.key: chart for report in material.reports for chart in charts_of(report)}
    names = {key: f"{stem}-chart-{number}.png" for number, key in enumerate(charts, start=1)}
    names |= {file: f"{stem}-{file}" for file in material.downloads}
    titled = (report.model_copy(update={"title": title_of(report)}) for report in material.reports)
    text = "\n".join(render_markdown(report, names) for report in titled)
    pictures = {names[key]: material.picture(chart).content for key, chart in charts.items()}
    tables = {names[file]: path.read_bytes() for file, path in material.downloads.items()}
    return {f"{stem}.md": text.encode(), **pictures, **tables}
