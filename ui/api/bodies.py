"""What the API takes and returns."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, SecretStr

from agents.pause import Action
from agents.request import Question


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class NewRun(Question):
    model_config = ConfigDict(extra="forbid")


class NewCheck(Body):
    markdown: str = Field(description="A report with links or numbered references.")


class Source(Body):
    address: SecretStr = Field(
        description="A database's address or name, or a link to a table or a Google Sheet."
    )


class Title(Body):
    title: str


class Key(Body):
    provider: str = Field(description="openai, anthropic, gemini or huggingface")
    key: SecretStr
    model: str = ""


class Resumption(Body):
    action: Action | None = Field(default=None, description="The decision at a pause.")
    text: str = Field(default="", description="The reply, or the edited plan or code.")
    from_step: int | str | None = Field(default=None, description="Branch from this step.")


class Conversation(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: str
    title: str
    updated_at: datetime


class File(BaseModel):
    name: str
    sha256: str
    notes: list[str]
    link: str = ""
    connection: str = Field(default="", description="Of a database, without its secrets.")
    tables: list[dict[str, Any]] = Field(description="As in `citecrew profile --json`.")


class Run(BaseModel):
    run: str
    conversation: str
    question: str
    status: str = Field(description="queued, running or interrupted, and then the report's status.")
    place: int | None = Field(description="In the queue, from 1.")
    steps: list[str]
    report: dict[str, Any] | None = Field(description="As in `citecrew ask --json`.")
