import pytest


@pytest.mark.parametrize(
    ("question", "words", "digits"),
    [
        ("top {} products by revenue", "thirty", "30"),
        ("top {} products by revenue", "twenty-five", "25"),
        ("revenue in the last {} days", "forty five", "45"),
        ("revenue in the last {} months", "eighteen", "18"),
    ],
)
def test_a_number_in_words_is_read_as_its_digits_are(read, question, words, digits):
    assert read(question.format(words)) == read(question.format(digits))
