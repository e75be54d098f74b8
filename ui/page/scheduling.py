"""The page's plain words for when a schedule runs, and the cron line that they stand for."""

from calendar import day_name
from datetime import time

from tools.errors import CitecrewError

DAYS = {
    "* * *": "Every day",
    "* * 1-5": "Every weekday",
    **{f"* * {(number + 1) % 7}": f"Every {name}" for number, name in enumerate(day_name)},
    "1 * *": "On the first of each month",
    "L * *": "On the last day of each month",
    "1 1,4,7,10 *": "On the first day of each quarter",
}


def write_cron(days: str, clock: str) -> str:
    try:
        at = time.fromisoformat(clock)
    except ValueError:
        raise CitecrewError("Give the time of day, such as 08:00.") from None
    return f"{at.minute} {at.hour} {days}"


def describe_timing(cron: str) -> str:
    """Empty if the page would not have written it so."""
    minute, hour, days = cron.split(" ", 2)
    is_plain = days in DAYS and minute.isdigit() and hour.isdigit()
    return f"{DAYS[days]} at {int(hour):02}:{int(minute):02}" if is_plain else ""
