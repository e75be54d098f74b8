"""Packs answers, their evidence and their data into a bundle."""

import hashlib
from importlib.metadata import version

import pyarrow.parquet

from research.bundle import manifest
from research.bundle.manifest import Contents, DataEntry, Manifest
from research.exports.formats import zip_files
from research.exports.markdown import markdown_files
from research.exports.material import Files, Material
from research.report import Report
from research.report.numbering import EvidenceIndex

GUIDE = """\
This is a Citecrew bundle. Start with report.md.

code/ and passages/   the evidence, named by answer and citation number
data/                 the tables that the code reads, unless they were left out
answers.json          the same answers and evidence, for programs
manifest.json         the format version and the SHA-256 of each file

To run the code again and check each quote: citecrew replay THIS_FILE.zip
"""


def bundle_files(material: Material, stem: str) -> Files:
    steps = material.everything
    inputs = {sha256: variable for step in steps for variable, sha256 in step.inputs.items()}
    needed = {step.key for item in material.computations for step in material.ancestors(item)}
    keys = {step.key for step in steps}
    contents = Contents(
        order=[item.key for item in material.history if item.key in keys],
        answers=[_shareable(report) for report in material.reports],
        earlier=list({item.key: item for item in material.history if item.key in needed}.values()),
    )
    files = {
        manifest.README: GUIDE.encode(),
        **markdown_files(material, manifest.REPORT_STEM),
        manifest.CONTENTS: contents.model_dump_json().encode(),
        **dict(manifest.evidence_files(material.reports)),
    }
    for sha256, variable in inputs.items() if material.with_data else ():
        files[manifest.data_name(sha256)] = material.data_file(variable, sha256).read_bytes()
    listing = Manifest(
        format=manifest.FORMAT,
        version=manifest.VERSION,
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        tables={sha256: _entry(material, sha256) for sha256 in inputs if sha256 in material.data},
        with_data=material.with_data,
        libraries={name: version(name) for name in manifest.LIBRARIES},
    )
    files[manifest.MANIFEST] = listing.model_dump_json(indent=2).encode()
    return {f"{stem}.zip": zip_files(files)}


def _shareable(report: Report) -> Report:
    """Without what the reader of the report is not shown, such as uncited parts of a document."""
    hidden: dict[str, object] = {
        "state": {},
        "suggestions": [],
        "pause": None,
        "conversation": "",
        "run": "",
    }
    return report.model_copy(update=hidden | {"evidence": EvidenceIndex(report).cited})


def _entry(material: Material, sha256: str) -> DataEntry:
    file = material.data[sha256]
    shape = pyarrow.parquet.read_metadata(file.path)
    return DataEntry(source=file.source, rows=shape.num_rows, columns=shape.schema.names)
