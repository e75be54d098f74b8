"""The writer's Markdown keeps its form in the report."""

from agents.writing.layout import lay_out
from agents.writing.manuscript import apply_corrections, read_markdown
from agents.writing.proof import Grounds, prove_units
from research.report import Report
from tests.support.answers import passage, result

EVIDENCE = {"P1": passage("Use git reset. It keeps [all] your work."), "C1": result()}
WRITTEN = """# Title

Dear **Ana**, see [this](https://evil.example). It is safe. [P1 "keeps [all] your work."] Really.

### Steps

3. Use `git reset` [P1 "Use git reset"]. Then rest.
4. Done.

| Region | Revenue |
|---|---|
| North | {1,500|C1.B1} |
| South | {9,999|C1.B2} |

```sh
git reset HEAD~1 # {a|b}
```

Regards,
Bo
"""


def render(units):
    units = [unit.model_copy(update={"verdict": "holds"}) for unit in units]
    layout = lay_out(units, prove_units(units, Grounds(EVIDENCE, "", "en")), "en")
    parts = {"title": layout.title, "blocks": layout.blocks, "withheld": layout.withheld}
    report = Report(question="", status="answered", evidence=list(EVIDENCE.values()), **parts)
    return report.markdown.split("## Sources")[0].strip().split("\n\n")


def test_each_form_is_kept_and_a_failed_cell_is_listed():
    assert render(read_markdown(WRITTEN, "en")) == [
        "# Title",
        "Dear Ana, see this. It is safe. [1] Really.",
        "## Steps",
        "3. Use “git reset”. [1] Then rest.\n4. Done.",
        "| Region | Revenue |\n| --- | --- |\n| North | 1,500 [2] |\n| South | – |",
        "*Example by the model, not run:*",
        "```\ngit reset HEAD~1 # {a|b}\n```",
        "Regards,",
        "Bo",
        "**Withheld, because it failed its check**",
        "- “South, Revenue: 9,999” It says “9,999” where the result has 850.",
    ]


def test_a_correction_takes_the_place_of_its_line_alone():
    units = read_markdown("One is here. Two is here. Three is here.", "en")
    mended = apply_corrections(units, "Sure!\n2: It is new. So is this.\n9: Stray.", "en")
    assert render(mended)[0] == "One is here. It is new. So is this. Three is here."


def test_sentences_without_spaces_keep_their_own_citations():
    units = read_markdown("北部は{1,500|C1.B1}です。安全です。[P1]南部は{850|C1.B2}です。", "ja")
    assert [unit.source for unit in units][1] == "安全です。[P1]"


def test_a_correction_may_be_bold_in_its_number_or_its_words():
    units = read_markdown("It is old. So is this.", "en")
    mended = apply_corrections(units, "**1:** It is new.\n2: **Note:** so is this.", "en")
    assert [unit.source for unit in mended] == ["It is new.", "Note: so is this."]
