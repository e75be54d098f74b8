from hypothesis import given
from hypothesis import strategies as st

from tests.support.texts import document
from tools.text.passages import LONGEST, sentences, split_passages, word_count


def texts(page):
    return [passage.text for passage in split_passages(page)]


def test_passages_follow_paragraphs_and_a_heading_joins_what_follows():
    page = document("It is a town.\nHistory\nIt was founded in 1284.\nIt grew.")
    assert texts(page) == ["It is a town.", "History\nIt was founded in 1284.", "It grew."]


def test_a_passage_never_runs_over_a_page_break():
    page = document("Slide one\nSlide two", page_starts=[0, 10])
    assert [(p.text, p.page) for p in split_passages(page)] == [("Slide one", 1), ("Slide two", 2)]


def test_a_long_paragraph_is_cut_between_sentences():
    parts = texts(document("The tide rose over the old sea wall again. " * 100))
    assert all(part.endswith("again.") and word_count(part) < 1.2 * LONGEST for part in parts)


def test_text_with_no_sentence_ends_or_spaces_is_still_cut():
    for text in ("word " * 3000, "x" * 30_000):
        assert max(map(word_count, texts(document(text)))) < 1.2 * LONGEST


@given(st.lists(st.text('ab A.!"“ \t\r\n\u2028é東。1', max_size=30)), st.sampled_from([1, 40]))
def test_passages_are_exact_and_together_hold_the_whole_text(parts, times):
    page = document(" ".join(parts) * times)
    passages = split_passages(page)
    assert all(page.text[p.start : p.start + len(p.text)] == p.text for p in passages)
    assert "".join("".join(p.text for p in passages).split()) == "".join(page.text.split())
    assert all(sentence in p.text for p in passages for sentence in sentences(p.text, "en"))


def test_initials_and_german_ordinals_do_not_end_a_sentence():
    assert len(sentences("Tom T. Hall met Dr. Lee in the U.S. Army. He left.", "en")) == 2
    assert len(sentences("Im 19. Jahrhundert wuchs die Stadt. Dann kam der Krieg.", "de")) == 2
