"""The REST routes of schedules."""

from fastapi import APIRouter
from pydantic import Field

from research.schedules.keeping import Schedule, Schedules
from ui.api.bodies import Body
from ui.api.routes import Mine
from ui.identity import API

router = APIRouter(prefix=API)


class NewSchedule(Body):
    cron: str = Field(description='Five fields, such as "0 8 * * 1" for Mondays at 08:00.')
    timezone: str | None = Field(default=None, description="The server's, unless one is named.")
    send: list[str] = Field(default_factory=list, description="Channels, by name or by address.")
    only_changes: bool = False


@router.post("/runs/{run}/schedules", status_code=201)
def add_schedule(mine: Mine, run: str, body: NewSchedule) -> Schedule:
    return Schedules(mine).add(run, **body.model_dump())


@router.get("/schedules")
def schedules(mine: Mine) -> list[Schedule]:
    return Schedules(mine).list_all()


@router.delete("/schedules/{schedule}", status_code=204)
def remove_schedule(mine: Mine, schedule: str) -> None:
    Schedules(mine).remove(schedule)
