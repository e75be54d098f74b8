"""Two workers share 20 schedules that are due, and one of them is killed."""

import argparse
import re
import time
from collections import Counter

import research
from benchmarks.servers import fresh_home
from harness.app import Worker, eventually
from harness.loopback import Reply, Site
from research.running.engine import engine_for
from research.settings import load_settings
from research.store.schedules import ScheduleStore
from research.store.schema import now

SCHEDULES = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", required=True, help="an empty PostgreSQL database")
    hook = Site({"/hook": Reply({})})
    with fresh_home(hook.url, CITECREW_DATABASE_URL=parser.parse_args().database) as home:
        for number in range(SCHEDULES):
            (path := home / f"sales{number}.csv").write_text("region,revenue\nNorth,5\nSouth,2\n")
            first = research.ask("total revenue", files=[path])
            research.add_schedule(first.run, "0 8 * * 1", send=[f"{hook.url}/hook"])
            path.write_text(f"region,revenue\nNorth,{100 + number}\nSouth,2\n")
        others = set((home / "processes").iterdir())
        doomed = Worker()
        [presence] = set((home / "processes").iterdir()) - others
        survivor = Worker()
        store = ScheduleStore(engine_for(load_settings()).store)
        try:
            started = time.monotonic()
            for schedule in research.list_schedules():
                store.change(schedule.id, due_at=now())
            eventually(lambda: hook.calls, 600)
            held = eventually(
                lambda: [it for it, _ in store.list_due() if it.executor == presence.name]
            )
            doomed.kill()
            eventually(lambda: all(it.last_at for it in research.list_schedules()), 600)
        finally:
            doomed.kill()
            survivor.kill()
        versions = Counter(run["conversation"] for run in research.runs())
        totals = Counter(
            re.findall(r"(\d+) now", " ".join(it.json()["message"] for it in hook.calls))
        )
        print(
            f"the killed worker held {len(held)} schedules;"
            f" {sum(count == 2 for count in versions.values())} of {SCHEDULES} reports made once,"
            f" {len(totals)} delivered, {sum(it > 1 for it in totals.values())} of them twice,"
            f" in {time.monotonic() - started:.0f} s"
        )


if __name__ == "__main__":
    main()
