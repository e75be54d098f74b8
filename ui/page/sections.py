"""The pieces of a region, and sending a browser only those that it does not show yet."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tools.records import fingerprint


@dataclass(frozen=True)
class Section:
    """The browser keeps one whose key it shows, and what was typed in one of the same subject."""

    kind: str
    subject: str
    content: str

    @property
    def key(self) -> str:
        return fingerprint(self.content)

    @property
    def html(self) -> str:
        marks = f'data-key="{self.key}" data-subject="{fingerprint(self.kind, self.subject)}"'
        return f'<section class="{self.kind}" {marks}>{self.content}</section>'


@dataclass
class Shown:
    """What one tab was last sent. A tab that finds a section missing asks for all of them."""

    keys: dict[str, set[str]] = field(default_factory=dict)

    def write_changes(self, region: str, sections: Sequence[Section]) -> str:
        """The region's HTML, in which a section that the tab has is only named."""
        keys = [section.key for section in sections]
        known, self.keys[region] = self.keys.get(region, set()), set(keys)
        return "".join(
            f'<link data-key="{key}">' if key in known else section.html
            for key, section in zip(keys, sections, strict=True)
        )
