import re
import string
import tomllib

import pytest

from tools.text.language import detect_language, terms
from tools.text.names import names, subject_of
from tools.text.phrases import FOLDER, list_translations, say


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("Who is Angela Merkel?", "en"),
        ("Tesla revenue 2024", "en"),
        ("Python vs Rust", "en"),
        ("What does a β-blocker do?", "en"),
        ("Who opened the first café in Paris?", "en"),
        ("population of São Paulo", "en"),
        ("Wer ist Taylor Swift?", "de"),
        ("Was übersetzte der Dolmetscher?", "de"),
        ("¿Cuándo se fundó Microsoft?", "es"),
        ("Quel est le PIB du Canada ?", "fr"),
        ("Quando è nato Verdi?", "it"),
        ("Кто основал Google?", "ru"),
        ("東京の人口はどのくらいですか", "ja"),
    ],
)
def test_the_language_of_a_short_question_is_told_despite_its_names(question, language):
    assert detect_language(question) == language


def test_a_bare_name_keeps_the_language_of_the_conversation():
    assert detect_language("Varnholm", expected="de") == "de"


def test_inflections_and_accents_give_the_same_terms():
    assert terms("Who designed the bridges?", "en") == terms("design a bridge", "en")
    assert terms("die Brücken", "de") == terms("Brucke", "de")


def test_an_abbreviation_is_not_taken_for_a_stop_word():
    assert terms("what does the WHO tell us", "en") == ("who",)


def test_names_are_found_whole_and_without_the_word_that_opens_the_sentence():
    text = 'Did Tom T. Hall sing "Old dogs" at the Bank of England? Works like it are rare.'
    assert names(text, "en") == ["Tom T. Hall", "Old dogs", "Bank of England"]


def test_a_title_loses_its_site_name_and_note():
    assert subject_of("Mercury (planet) - Wikipedia") == "Mercury"


@pytest.mark.parametrize("language", list_translations())
def test_each_language_has_every_phrase_with_the_same_blanks_and_every_cue(language):
    def outline(code):
        file = tomllib.loads((FOLDER / f"{code}.toml").read_text(encoding="utf-8"))
        blanks = {
            name: {field for _, field, _, _ in string.Formatter().parse(text) if field}
            for name, text in file["phrases"].items()
        }
        return blanks, {name: set(re.compile(cue).groupindex) for name, cue in file["cues"].items()}

    assert outline(language) == outline("en")


def test_a_language_with_no_file_gets_english_sentences():
    assert say("sv", "no_results") == say("en", "no_results")
