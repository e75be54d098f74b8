"""Orders passages by what they add to the answer, following names from one page to the next."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from agents.offline.researcher.role import Plan
from tools.context import RunContext
from tools.evidence import Passage
from tools.text.language import keywords, rarity, stem, terms
from tools.text.names import mentions, names, proper_names, subject_of
from tools.text.passages import is_upload
from tools.text.ranking import Matches, Ranker, Scores

Rows = NDArray[np.intp]

ANCHORS = 3
SUBQUERY_SHORTLIST = 6
PER_POINT = 4
"""Passages for each point of an overview, before any goes to the question as a whole."""
NAMES_IN_A_LEAD = 6
OPENING = 1500
"""Characters over which a passage's advantage for coming early in its page fades."""
SETTLED = 0.9
"""The coverage at which one passage is taken to hold the whole of a question."""
ENOUGH_TOGETHER = 0.85
"""The same for the best few passages together, which then need no further search."""
COMMONPLACE = 0.55
"""Below this rarity a name, such as "July" or "England", is a setting and not a subject."""


class Relevance:
    """The passages' standing for one plan. Arrays have one entry for each passage."""

    def __init__(
        self, plan: Plan, passages: Sequence[Passage], ranker: Ranker, context: RunContext
    ) -> None:
        self._plan, self._passages = plan, passages
        index = ranker.index([f"{p.title}. {p.text}" for p in passages], plan.language, context)
        self.main = index.match(plan.gist, shortlist=24 if plan.shape == "factual" else 48)
        self._by_query = {plan.gist: self.main}
        for text in dict.fromkeys([*plan.needs, *(query.text for query in plan.queries)]):
            context.raise_if_stopped()
            if set(terms(text, plan.language)) != set(self.main.weights):
                self._by_query[text] = index.match(text, SUBQUERY_SHORTLIST)
        self._subjects = [subject_of(passage.title) for passage in passages]
        self._on_topic = np.array([self._on_its_pages_topic(row) for row in range(len(passages))])
        # A page begins with what is most general, which is what a broad question wants.
        starts = np.array([passage.start for passage in passages])
        self._early = (plan.shape != "factual") * 0.25 * np.exp(-starts / OPENING)
        own = self._own_scores()
        self._best = int(np.argmax(own))
        bridging = self._bridging(own)
        self._score = own + bridging
        self._score[self._best] = self._score.max() + 0.1
        fit = np.max([self._matches(need).fit for need in [plan.gist, *plan.needs]], axis=0)
        # A search's own words count for less: they may have come from a false lead.
        fit = np.maximum(fit, 0.6 * np.max([m.fit for m in self._by_query.values()], axis=0))
        self.fit: Scores = np.maximum(fit, np.minimum(fit + bridging, fit[self._best]))

    @property
    def settled(self) -> bool:
        needs = [self._matches(need) for need in self._plan.needs]
        return self._plan.shape != "overview" and all(m.coverage.max() >= SETTLED for m in needs)

    def order(self, standing: Mapping[str, int]) -> list[int]:
        """Best first, after the best for each need. `standing` rates each address, from 0 to 10."""
        trust = 0.02 * np.array([standing[passage.url] for passage in self._passages])
        needs = self._plan.needs if len(self._plan.needs) > 1 else []
        lift = 0.15 * self._on_topic + self._early
        ranked = [np.argsort(-(m.score + m.coverage * lift)) for m in map(self._matches, needs)]
        depth = PER_POINT if self._plan.shape == "overview" else 1
        first = [
            int(row) for rows in zip(*(r[:depth] for r in ranked), strict=True) for row in rows
        ]
        rest = np.argsort(-(self._score + trust), kind="stable").tolist()
        return list(dict.fromkeys(first + rest))

    def leads(self) -> list[str]:
        """What to search for next. Nothing from an upload goes into a search."""
        plan = self._plan
        rows = np.argsort(-self._score, kind="stable")[:ANCHORS]
        if len(plan.needs) > 1 or self.main.coverage[rows].max() >= SETTLED:
            return []
        if plan.shape == "factual" and self._each_search_succeeded(rows):
            return []
        unread = [
            name for name in proper_names(plan.gist, plan.language) if self._is_unread(name, rows)
        ]
        together = self.main.share(self.main.held[rows].max(axis=0, keepdims=True))[0]
        if plan.shape == "factual" and together >= ENOUGH_TOGETHER and not unread:
            return []
        public = [row for row in rows[:2] if not is_upload(self._passages[row])]
        onward = [self._onward_from(row) for row in public] if plan.shape == "factual" else []
        return [lead for lead in dict.fromkeys(unread[:1] + onward + unread[1:]) if lead]

    def _each_search_succeeded(self, best: Rows) -> bool:
        """The question was split into searches, and each found its words or a page of its own."""
        searches = [query.text for query in self._plan.queries]
        subjects = {self._subjects[row] for row in best}

        def has_succeeded(search: str) -> bool:
            others = [other for other in searches if other != search]
            return self._matches(search).coverage[best].max() >= ENOUGH_TOGETHER or any(
                mentions(search, subject) and not any(mentions(other, subject) for other in others)
                for subject in subjects
            )

        return len(searches) > 1 and all(map(has_succeeded, searches))

    def _is_unread(self, name: str, best: Rows) -> bool:
        """Whether a name in the question still needs a page of its own."""
        if " " not in name and rarity(name, self._plan.language) < COMMONPLACE:
            return not any(mentions(self._passages[row].text, name) for row in best)
        return not any(mentions(subject, name) for subject in set(self._subjects))

    def _onward_from(self, row: int) -> str:
        """The new names in a passage, with the words of the question that it leaves open."""
        question, language = self._plan.gist, self._plan.language
        held = dict(zip(self.main.weights, self.main.held[row], strict=True))
        still_open = [w for w in keywords(question, language) if not held[stem(w, language)]]
        new = [
            name
            for name in names(self._passages[row].text, language)
            if not set(terms(name, language)) <= set(held)
        ]
        return " ".join([*new[:NAMES_IN_A_LEAD], *still_open]) if new else ""

    def _matches(self, text: str) -> Matches:
        return self._by_query.get(text, self.main)

    def _on_its_pages_topic(self, row: int) -> float:
        language = self._plan.language
        wanted = set(terms(self._subjects[row], language))
        return len(wanted & set(terms(self._passages[row].text, language))) / (len(wanted) or 1)

    def _named_in(self, text: str) -> Scores:
        """How far each passage is about something that the text names."""
        named = {subject: mentions(text, subject) for subject in set(self._subjects)}
        scores: Scores = np.array([named[subject] for subject in self._subjects]) * self._on_topic
        return scores

    def _own_scores(self) -> Scores:
        any_query = np.max([matches.score for matches in self._by_query.values()], axis=0)
        about = self._on_topic + self._named_in(self._plan.gist)
        scores: Scores = self.main.score + 0.1 * any_query + 0.15 * about
        scores += self.main.coverage * self._early
        return scores

    def _bridging(self, own: Scores) -> Scores:
        """What a passage gains from carrying on where one of the best leaves off: that one names
        its page, or it names that one's page, or it has the words that that one lacks."""
        gain = np.zeros_like(own)
        for anchor in np.argsort(-own, kind="stable")[:ANCHORS]:
            passage, subject = self._passages[anchor], self._subjects[anchor]
            elsewhere = np.array([other.url != passage.url for other in self._passages])
            names_it = np.array([bool(subject) and subject in p.text for p in self._passages])
            lacking = self.main.share(np.maximum(self.main.held - self.main.held[anchor], 0))
            link = elsewhere * (0.25 * self._named_in(passage.text) + 0.1 * names_it)
            gain = np.maximum(gain, (own[anchor] / (own.max() or 1)) ** 3 * (link + 0.2 * lacking))
        return gain
