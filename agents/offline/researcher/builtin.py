"""The researcher with no model: it reads a question by its cue words and names."""

import re
from collections.abc import Sequence

from agents.draft import Draft
from agents.offline.researcher.conversation import (
    awaits_reply,
    leans_on_context,
    question_of,
    standalone,
    topic_of,
    with_subject,
)
from agents.offline.researcher.role import Clarification, Plan
from tools.documents.document import UPLOAD_SCHEME, Document
from tools.text.language import detect_language, keywords, terms
from tools.text.names import names
from tools.text.phrases import cue, say
from tools.web.records import PRICE_TOPICS, Query, Topic
from tools.web.sources.frankfurter import read_pair
from tools.web.sources.yahoo_finance import SHARE

MOST_SUBJECTS = 5
MOST_ASPECTS = 6
MOST_QUERY_WORDS = 32
COIN = re.compile(
    r"\b(\w*coin|btc|eth|ether|ethereum|solana|xrp|cardano|tether|usd[ct]|bnb|[ck]rypto\w*)\b",
    re.IGNORECASE,
)


class BuiltInResearcher:
    def plan(
        self, question: str, history: Sequence[Draft], uploads: Sequence[Document], searches: int
    ) -> Plan:
        language = language_of(question, history)
        wants_more = bool(history and cue(language, "more").search(question.strip("¿¡ ")))
        if _is_summary(question, language):
            if chosen := _choose_uploads(question, uploads, language):
                return Plan(question=question, language=language, shape="summary", subjects=chosen)
            if not _summary_subject(question, language):
                if not history:
                    return Plan(question=question, language=language, shape="summary")
                question, wants_more = question_of(history[-1]), True
        asked = standalone(question, history, language)
        plan = Plan(question=asked, language=language, follows_up=wants_more or asked != question)
        if not uploads and not awaits_reply(history) and _lacks_subject(asked, language):
            clarification = Clarification(message=say(language, "who_is_meant"))
            plan = plan.model_copy(update={"clarification": clarification})
        plan = _shape_plan(plan, wants_more)
        return plan.model_copy(update={"queries": _queries(plan)[:searches]})


def language_of(question: str, history: Sequence[Draft]) -> str:
    return detect_language(question, expected=history[-1].language if history else "en")


def query_for(text: str, language: str) -> Query:
    text = cue(language, "request").sub("", text.strip("¿¡ ")).strip(" ?.!:") or text
    if len(text.split()) > MOST_QUERY_WORDS:
        text = " ".join(list(dict.fromkeys(keywords(text, language)))[:MOST_QUERY_WORDS])
    return Query(text=text, topic=_topic(text, language), language=language)


def _topic(text: str, language: str) -> Topic:
    if cue(language, "prices").search(text) and COIN.search(text):
        return "prices"
    if cue(language, "prices").search(text) and SHARE.search(text.lower()):
        return "shares"
    if read_pair(text):
        return "currencies"
    if cue(language, "papers").search(text):
        return "papers"
    return "news" if cue(language, "news").search(text) else "general"


def _is_summary(question: str, language: str) -> bool:
    """A link with no words around it asks for a summary too."""
    return not question or bool(cue(language, "summary").search(question.strip("¿¡ ")))


def _summary_subject(question: str, language: str) -> set[str]:
    bare = cue(language, "summary").sub("", question.strip("¿¡ "))
    return set(terms(cue(language, "document").sub("", bare), language))


def _choose_uploads(question: str, uploads: Sequence[Document], language: str) -> list[str]:
    """The uploads that it names; all of them if it names no subject; none if another subject."""
    bare = cue(language, "summary").sub("", question.strip("¿¡ "))
    wanted = set(terms(bare, language))
    labels = {
        upload.url: set(terms(f"{upload.url.removeprefix(UPLOAD_SCHEME)} {upload.title}", language))
        for upload in uploads
    }
    common = set.intersection(*labels.values()) if len(labels) > 1 else set()
    endings = {url.rpartition(".")[2].lower() for url in labels}
    named = [url for url, label in labels.items() if wanted & (label - common - endings)]
    if named or not (cue(language, "document").search(bare) or not wanted):
        return named
    return [url for url in labels if url.rpartition(".")[2].lower() in wanted] or list(labels)


def _lacks_subject(question: str, language: str) -> bool:
    if cue(language, "follow_up").search(question.strip("¿¡ ")):
        return len(terms(question, language)) < 2
    return (
        leans_on_context(question, language)
        and len(terms(question, language)) < 2
        and not names(question, language)
    )


def _shape_plan(plan: Plan, wants_more: bool) -> Plan:
    text, language = plan.question.strip("¿¡?!. "), plan.language
    subjects, aspects = _parse_comparison(text, language)
    if 2 <= len(subjects) <= MOST_SUBJECTS:
        update = {"subjects": subjects, "aspects": aspects[:MOST_ASPECTS]}
        return plan.model_copy(update={"shape": "comparison", **update})
    if parts := _parts(plan.question, language):
        return plan.model_copy(update={"parts": parts})
    bare_topic = len(text.split()) <= 3 and not (
        "?" in plan.question
        or _topic(text, language) in PRICE_TOPICS
        or any(cue(language, name).search(text) for name in ("question_word", "wants_number"))
    )
    broad = cue(language, "overview").search(text) or _is_summary(text, language)
    if wants_more or bare_topic or broad:
        return plan.model_copy(update={"shape": "overview"})
    return plan


def _parse_comparison(text: str, language: str) -> tuple[list[str], list[str]]:
    """Subjects and aspects from "compare A and B on x and y", "the x of A and B" or "A vs B"."""
    if match := cue(language, "comparison").search(text):
        text = match["subjects"]
    elif cue(language, "question_word").search(text) or not re.search(r" (vs\.?|versus) ", text):
        return [], []
    between = cue(language, "between")
    first = cue(language, "aspects_first").search(text)
    aspects = ""
    if first and between.search(first["subjects"]) and not names(first["aspects"], language)[1:]:
        leading = first["aspects"]
        if language == "de" or not names(f"- {leading}", language):  # German nouns have capitals
            text, aspects = first["subjects"], leading
    joint = between.search(text)
    if not aspects and joint and (tail := cue(language, "aspects").search(text, joint.end())):
        text, aspects = text[: tail.start()], text[tail.end() :]
    return _items(between, text, language), _items(cue(language, "conjunction"), aspects, language)


def _items(separator: re.Pattern[str], text: str, language: str) -> list[str]:
    return [item.strip() for item in separator.split(text) if terms(item, language)]


def _parts(question: str, language: str) -> list[str]:
    """Each question of several, with the first one's subject put into those that lack it."""
    found = [
        f"{part.strip(' ?¿')}?"
        for sentence in re.split(r"(?<=\?)\s+", question)
        for part in cue(language, "next_part").split(sentence)
    ]
    asking = [part for part in found if cue(language, "question_word").search(part)]
    if len(found) < 2 or asking != found or not terms(found[0], language):
        return []
    subject = topic_of(found[0], language)
    return found[:1] + [
        part
        if names(part, language) and not leans_on_context(part, language)
        else with_subject(part, subject, language)
        for part in found[1:MOST_ASPECTS]
    ]


def _queries(plan: Plan) -> list[Query]:
    if plan.shape == "comparison":
        texts = [" ".join([subject, *plan.aspects]) for subject in plan.subjects]
        texts.append(plan.question)
    else:
        texts = plan.needs
    return [query_for(text, plan.language) for text in texts]
