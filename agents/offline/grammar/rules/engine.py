"""Rewrite rules: each replaces a run of tokens of given kinds, or passes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from agents.offline.grammar.catalog import Catalog
from agents.offline.grammar.dates import Calendar
from agents.offline.grammar.names import key
from agents.offline.grammar.tokens import Sentence, Token, Unplaced
from tools.analysis.plan import Plan
from tools.analysis.wording import join_items

Rewrite = Token | list[Token] | None
Action = Callable[..., Rewrite]


@dataclass
class Scene:
    """What a rule can look at besides its own tokens."""

    sentence: Sentence
    catalog: Catalog
    calendar: Calendar | None = None
    previous: Plan | None = None
    """The last analysis of this table."""
    guesses: list[str] = field(default_factory=list)
    """What was assumed, for the reading."""

    def __post_init__(self) -> None:
        self._values = self.sentence.find("value")

    def before(self, token: Token) -> Token:
        return self.sentence.beside(token, -1)

    def after(self, token: Token) -> Token:
        return self.sentence.beside(token, 1)

    def has(self, kinds: str) -> bool:
        return bool(self.sentence.find(kinds))

    def rewrite(self, *sets: "Rules") -> None:
        for rules in sets:
            rules.apply(self)

    def find_meant_column(self, token: Token, concepts: Sequence[str]) -> str | None:
        """The number column that a word like "sold" or "longest" stands for."""
        for concept in concepts:
            names = self.catalog.candidates(concept)
            names = [it for it in names if self.alludes_to(it)] or names
            recent = [it for it in names if self.previous and it in self.previous.named_columns()]
            if names[1:] and len(recent) != 1:
                swaps = [f"{token.text} {name}" for name in names]
                raise Unplaced(
                    f"“{token.text}” could be about {join_items(names, 'or')}.", token, swaps
                )
            if names:
                return (recent or names)[0]
        return None

    def alludes_to(self, name: str) -> bool:
        """In "resolved faster", the verb says which of two times is meant."""
        return any(self.catalog.columns(key(it.text))[1] == [name] for it in self._values)


class Rules:
    def __init__(self) -> None:
        self._rules: list[tuple[list[set[str]], Action]] = []

    def on(self, pattern: str) -> Callable[[Action], Action]:
        """`pattern` names the kind of each token, with `|` between alternatives."""

        def register(action: Action) -> Action:
            self._rules.append(([set(kinds.split("|")) for kinds in pattern.split()], action))
            return action

        return register

    def apply(self, scene: Scene) -> None:
        """Each rule in the order of writing, from left to right, for as long as it matches."""
        sentence = scene.sentence
        for pattern, action in self._rules:
            at = 0
            while len(run := sentence.tokens[at : at + len(pattern)]) == len(pattern):
                fits = all(token.kind in kinds for token, kinds in zip(run, pattern, strict=True))
                rewritten = action(scene, *run) if fits else None
                if rewritten is None:
                    at += 1
                    continue
                tokens = [rewritten] if isinstance(rewritten, Token) else rewritten
                sentence.tokens[at : at + len(pattern)] = tokens
                at += len(tokens) >= len(pattern)
