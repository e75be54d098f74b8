"""Any search tool from crewai-tools, named by the operator."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distributions
from typing import Any

from tools.web.records import Hit, Query
from tools.web.settings import WebSettings
from tools.web.sources.source import Source, SourceFault, Throttled, hits_from

ADDRESS = re.compile(r"https?://[^\s<>\"'\\\]]+")
RATE_LIMITED = re.compile(r"\b429\b|rate.?limit|too many requests", re.IGNORECASE)
FAILED = re.compile(r"\W*(an )?(error|failed|exception)", re.IGNORECASE)
QUERY_ARGUMENTS = ("search_query", "query", "q")


def tool_class(name: str) -> Any:
    from tools.crewai_setup import silence_crewai

    silence_crewai()
    import crewai_tools

    return getattr(crewai_tools, name, None)


class CrewaiSource(Source):
    def prepare(self) -> None:
        tool_class("SerperDevTool")


class CrewaiTool(CrewaiSource):
    """Only the addresses in its output are used: the pages are read like any others."""

    rate = "30/minute"

    def __init__(self, settings: WebSettings, name: str) -> None:
        self.name = name
        super().__init__(settings)

    def search(self, query: Query) -> list[Hit]:
        tool, argument = self._tool()
        try:
            output = tool.run(**{argument: query.text})
        except Exception as error:  # its text is not repeated, as it might hold a key
            if RATE_LIMITED.search(str(error)):
                raise Throttled from None
            raise SourceFault(f"raised {type(error).__name__}", "check its settings") from None
        if isinstance(output, str):
            with suppress(ValueError):
                output = json.loads(output)
        if isinstance(output, str) and FAILED.match(output):
            raise Throttled if RATE_LIMITED.search(output) else SourceFault("reported an error")
        named = [{"url": url.rstrip(".,;)")} for url in ADDRESS.findall(str(output))]
        return hits_from(list(_results(output)) or named, "url", "snippet")

    def _tool(self) -> tuple[Any, str]:
        advice = "check CITECREW_CREWAI_TOOLS"
        kind = tool_class(self.name)
        if not hasattr(kind, "model_fields") or "args_schema" not in kind.model_fields:
            raise SourceFault("is not a tool in crewai-tools", advice)
        needs = _read_field_default(kind, "env_vars")
        if unset := [need.name for need in needs if need.required and not os.getenv(need.name)]:
            raise SourceFault("lacks a setting", f"set {' and '.join(unset)}")
        # Left to itself, a tool would ask at the terminal whether to install these.
        if absent := [
            name for name in _read_field_default(kind, "package_dependencies") if _absent(name)
        ]:
            raise SourceFault("lacks a package", f"install {' and '.join(absent)}")
        try:
            tool = kind()
        except Exception:
            raise SourceFault("could not be started", "install the packages it needs") from None
        for argument in QUERY_ARGUMENTS:
            if argument in tool.args_schema.model_fields:
                return tool, argument
        raise SourceFault("takes no search query", advice)


def _read_field_default(kind: Any, field: str) -> list[Any]:
    info = kind.model_fields.get(field)
    return list(info.get_default(call_default_factory=True) or []) if info else []


def _absent(requirement: str) -> bool:
    return not any(distributions(name=re.split(r"[^\w.-]", requirement)[0]))


def _results(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _results(item)
    elif isinstance(value, dict):
        if isinstance(url := value.get("url") or value.get("link") or value.get("href"), str):
            snippet = value.get("snippet") or value.get("description") or value.get("content")
            yield {"url": url, "title": value.get("title"), "snippet": snippet}
        else:
            yield from _results(list(value.values()))
