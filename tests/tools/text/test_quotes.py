import pytest

from tools.text.quotes import find_quote

TEXT = "The firm’s sales did not rise — they fell 4.5% to $1,200.5 million, on 1.3.2024."


def test_a_quote_is_returned_in_the_sources_own_wording():
    assert find_quote("the FIRM'S  sales", TEXT) == "The firm’s sales"


def test_an_ellipsis_cannot_hide_a_word():
    assert find_quote("sales did ... rise", TEXT) == "sales did not rise"


@pytest.mark.parametrize("quote", ["sales did rise", "", "sales", "ales did", "fell 45%"])
def test_a_changed_or_empty_quote_is_not_found(quote):
    assert find_quote(quote, TEXT) is None
