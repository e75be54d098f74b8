"""A passage that is the whole of its page."""

from datetime import UTC, datetime

from tools.evidence import Passage


def passage(text, title="Page"):
    url = f"https://{title.split()[0].lower()}.example/"
    return Passage(url=url, title=title, text=text, start=0, retrieved_at=datetime.now(UTC))
