"""The plan under construction while a question's tokens are placed in it."""

from dataclasses import dataclass, field

from agents.offline.grammar.rules.engine import Scene
from agents.offline.grammar.state import DataContext
from agents.offline.grammar.tokens import Sentence, Token
from tools.analysis.plan import Filter, Group, Plan


@dataclass
class Builder:
    scene: Scene
    state: DataContext
    plan: Plan
    continues: bool
    tokens: list[Token]
    """The question before any of it was placed."""
    operation: str = ""
    filters: list[Filter] = field(default_factory=list)
    """Those that this question added."""
    groups: list[Group] = field(default_factory=list)
    """Those that this question named."""
    spared: list[Group] = field(default_factory=list)
    """Those that stay when this question replaces another by name."""
    subject: Token | None = None
    """What is asked for: the noun after "which" or "top"."""
    is_measured: bool = False
    """This question named a measure."""

    @property
    def sentence(self) -> Sentence:
        return self.scene.sentence

    def find(self, kinds: str) -> list[Token]:
        return Sentence(self.tokens).find(kinds)

    def says(self, kinds: str) -> bool:
        return bool(self.find(kinds))

    def imply(self, kind: str) -> None:
        self.tokens.append(Token(kind, "", 0, 0, ""))

    @property
    def is_replacing(self) -> bool:
        return any(it.kind == "again" and it.text.lower() != "now" for it in self.tokens)

    def set(self, **changes: object) -> None:
        self.plan = self.plan.but(**changes)

    def compare(self, sides: list[Filter]) -> None:
        filters = [it for it in self.plan.filters if it.column != sides[0].column or it.part]
        self.set(kind="compare", sides=sides, filters=filters)
        self.operation = self.operation or "compare"
