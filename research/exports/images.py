"""Each chart of the answers as a picture."""

from research.exports.material import Files, Material, charts_of, number_files
from tools.errors import CitecrewError


def png_files(material: Material, stem: str) -> Files:
    return _pictures(material, stem, "png")


def svg_files(material: Material, stem: str) -> Files:
    return _pictures(material, stem, "svg")


def _pictures(material: Material, stem: str, kind: str) -> Files:
    charts = {chart.key: chart for report in material.reports for chart in charts_of(report)}
    pictures = [material.picture(chart, kind) for chart in charts.values()]
    if all(picture.refusal for picture in pictures):
        raise CitecrewError(pictures[0].refusal)
    return number_files(stem, kind, [picture.content for picture in pictures])
