"""Raised and lowered text, written so that it cannot fuse with a number: 10⁶ is not 106."""

import re

RAISED = str.maketrans("0123456789-−–+()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺⁽⁾")
RAISED_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
MARK = re.compile("[⁰¹²³⁴-⁹⁻⁺⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ]+")


def raise_text(text: str) -> str:
    """Words stay as they are, such as the "th" of "4th"."""
    if re.search(r"[^\W\d]{2}", text):
        return text
    return text.translate(RAISED).translate(RAISED_LETTERS)


def lower_text(text: str) -> str:
    return text.translate(LOWERED)
