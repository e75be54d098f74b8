import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support.texts import ranker
from tools.context import RunContext
from tools.text import ranking
from tools.text.ranking import Ranker

TEXTS = ["The harbour froze in winter.", "A physician treated the sick child.", "Wool is cheap."]


def best(ranker, query, texts=TEXTS, language="en", context=None):
    return int(ranker.index(texts, language, context or RunContext()).match(query).score.argmax())


def test_a_text_is_found_by_its_meaning_with_no_word_in_common():
    assert best(ranker(), "doctor cures ill kid") == 1


def test_a_misspelling_or_a_compound_still_counts_as_the_word():
    index = ranker().index(["Die Hafenmauer ist alt.", "Wolle ist billig."], "de", RunContext())
    assert index.match("Hafenmaur").coverage[0] > 0.5
    assert index.match("Stadthafenmauer").coverage[0] > 0.5


def test_the_best_of_unrelated_texts_has_a_low_fit():
    assert (
        ranker().index(TEXTS, "en", RunContext()).match("Who won the chess match?").fit.max() < 0.15
    )


def test_texts_or_queries_with_no_keywords_match_nothing():
    assert ranker().index(["the", "…"], "en", RunContext()).match("harbour").coverage.max() == 0
    assert ranker().index(TEXTS, "en", RunContext()).match("the").coverage.max() == 0


def test_threads_share_one_ranker():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda n: best(ranker(), f"price of wool {n}"), range(32))) == {2}


def test_without_the_model_words_alone_rank_and_every_run_is_told(monkeypatch):
    attempts = []

    def unreachable():
        attempts.append(1)
        raise OSError("no network")

    monkeypatch.setattr(ranking, "Embedder", unreachable)
    plain = Ranker()
    for _ in range(2):
        events = []
        assert best(plain, "frozen harbour", context=RunContext(emit=events.append)) == 0
        assert [event.kind for event in events] == ["notice"]
    assert len(attempts) == 1


def test_the_hub_is_not_contacted_once_the_model_is_cached(serve):
    ranker().warm_up()
    hub = serve()
    subprocess.run(
        [sys.executable, "-c", "from tools.text.embedding import Embedder; Embedder().embed('a')"],
        env=os.environ | {"HF_ENDPOINT": hub.url},
        cwd=Path(ranking.__file__).parents[2],
        check=True,
    )
    assert hub.calls == []
