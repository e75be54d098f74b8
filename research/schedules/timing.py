"""When a schedule is due: a cron line in a time zone."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cron_descriptor import ExpressionDescriptor, Options
from croniter import CroniterError, croniter
from tzlocal import get_localzone_name

from tools.errors import CitecrewError

TIMES_SAMPLED = 60
EXAMPLE = 'such as "0 8 * * 1" for Mondays at 08:00'


def choose_zone(name: str | None) -> str:
    """This machine's, unless one is named."""
    try:
        return ZoneInfo(name or get_localzone_name() or "UTC").key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CitecrewError(
            f"The time zone {name or 'of this machine'} is unknown; name one like Europe/Berlin."
        ) from None


def check_cron(cron: str, shortest: timedelta) -> str:
    """With single spaces."""
    cron = " ".join(cron.split())
    if len(cron.split()) != 5 or not croniter.is_valid(cron):
        raise CitecrewError(f"That is not a cron line of five fields, {EXAMPLE}.")
    times = croniter(cron, datetime.now(UTC))
    try:
        moments = [times.get_next(datetime) for _ in range(TIMES_SAMPLED)]
    except CroniterError:
        raise CitecrewError(f"That day never comes; give another, {EXAMPLE}.") from None
    if min(later - earlier for earlier, later in pairwise(moments)) < shortest:
        hours = shortest / timedelta(hours=1)
        raise CitecrewError(f"This site updates an answer at most every {hours:g} hours.")
    return cron


def find_next_time(cron: str, zone: str, after: datetime) -> datetime:
    """By the clock on the wall, so a time that daylight saving repeats or skips comes once."""
    place = ZoneInfo(zone)
    times = croniter(cron, after.astimezone(place).replace(tzinfo=None))
    while (moment := times.get_next(datetime).replace(tzinfo=place).astimezone(UTC)) <= after:
        pass
    return moment


def describe_cron(cron: str) -> str:
    options = Options(use_24hour_time_format=True, locale_code="en_US")
    return str(ExpressionDescriptor(cron, options).get_description())
