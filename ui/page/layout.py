"""The page's components, and what each one calls."""

import html
from collections.abc import Iterator
from typing import Any

import gradio as gr
from fastapi import FastAPI

from research.settings import Settings
from ui.identity import workspace_of
from ui.page.actions import Visit
from ui.page.options import option_controls, options_label
from ui.page.screen import Screen, Tab, screens
from ui.page.views import list_conversations

HEAD = """
<link rel="stylesheet" href="/citecrew/report.css"><link rel="stylesheet" href="/citecrew/page.css">
<script src="/citecrew/report.js"></script>
"""
# The regions draw themselves, so that an update leaves charts and half-typed forms in place.
REGION = "import('/citecrew/page.js').then((page) => page.mount(element, props, watch, trigger));"
REMEMBER = "(id) => history.replaceState(null, '', id ? `?c=${id}` : location.pathname)"
OPEN_IF_WIDE = "() => ({__type__: 'update', open: innerWidth > 900})"
CLOSE = "() => ({__type__: 'update', open: false})"
CLOSE_IF_COVERING = "() => ({__type__: 'update', ...(innerWidth <= 768 && {open: false})})"
TOGGLE_SOURCES = """() => {
  const panel = document.querySelector('#sources .sources-panel');
  panel.hidden = !panel.hidden;
  panel.querySelector('input:not([type=hidden])').focus();
}"""
KEEP_OPTIONS = "(...values) => localStorage.setItem('citecrew options', JSON.stringify(values))"
RESTORE_OPTIONS = """(...defaults) => {
  const kept = JSON.parse(localStorage.getItem('citecrew options'));
  return kept?.length === defaults.length ? kept : defaults;
}"""
CACHED_UPLOAD_SECONDS = 600
QUIET: dict[str, Any] = {
    "show_progress": "hidden",
    "api_visibility": "private",
    "concurrency_limit": None,
    "trigger_mode": "multiple",
}
THEME = gr.themes.Base(
    primary_hue="teal",
    neutral_hue="slate",
    font=["system-ui", "sans-serif"],
    font_mono=["ui-monospace", "monospace"],
).set(
    body_background_fill="var(--paper)",
    body_background_fill_dark="var(--paper)",
    button_primary_background_fill="*primary_700",
    button_primary_background_fill_dark="*primary_700",
)


def mount_page(app: FastAPI, settings: Settings, threads: int) -> None:
    sweep = (CACHED_UPLOAD_SECONDS, CACHED_UPLOAD_SECONDS)
    with gr.Blocks(
        title="Citecrew", fill_width=True, analytics_enabled=False, delete_cache=sweep
    ) as blocks:
        _Page().wire(blocks)
    blocks.max_threads = threads
    gr.mount_gradio_app(
        app,
        blocks.queue(api_open=False),
        "/",
        theme=THEME,
        head=HEAD,
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        show_error=False,
        enable_monitoring=False,
        max_file_size=settings.upload_bytes,
    )


def _region(name: str) -> gr.HTML:
    return gr.HTML("", html_template="", js_on_load=REGION, apply_default_css=False, elem_id=name)


class _Page:
    def __init__(self) -> None:
        self.tab = gr.State(Tab())
        # Held by the browser, so that an open page still works after the server restarts.
        self.conversation = gr.Textbox(visible="hidden")
        with gr.Sidebar(width=270, open=False, elem_id="side") as self.sidebar:
            self.new = gr.Button("New conversation", size="md")
            self.search = gr.Textbox(
                label="Search conversations", placeholder="Search", container=False, max_lines=1
            )
            self.conversations = _region("conversations")
            self.account = _region("account")
        with gr.Column(elem_id="main"):
            self.thread = _region("thread")
            self.live = _region("live")
            with gr.Column(elem_id="composer"):
                self.question = gr.Textbox(
                    label="Question",
                    placeholder="Ask about the web, or about a file you attach",
                    container=False,
                    max_lines=8,
                    autofocus=True,
                    elem_id="question",
                )
                self.sources = _region("sources")
                with gr.Row(elem_id="buttons"):
                    compact: dict[str, Any] = {"size": "md", "scale": 0, "min_width": 90}
                    self.attach = gr.UploadButton("Attach", file_count="multiple", **compact)
                    self.connect = gr.Button("Connect", elem_id="connect", **compact)
                    self.ask = gr.Button("Ask", variant="primary", elem_id="ask", **compact)
                    self.stop = gr.Button("Stop", variant="stop", elem_id="stop", **compact)
                with gr.Accordion("Options", open=False, elem_id="options") as self.panel:
                    self.options = option_controls()
            self.starters = _region("starters")

    def wire(self, blocks: gr.Blocks) -> None:
        inputs = {self.tab, self.conversation, self.question, self.search}
        inputs |= set(self.options.values())
        regions = [self.conversations, self.account, self.thread, self.live, self.starters]
        regions.append(self.sources)
        outputs = [*regions, self.conversation, self.question]
        outputs.append(self.options["web"])

        def on(triggers: list[Any], action: str, *more: gr.components.Component) -> None:
            def handle(
                values: dict[Any, Any], request: gr.Request, event: gr.EventData
            ) -> Iterator[Any]:
                yield from self._handle(action, values, request, event)

            gr.on(triggers, handle, inputs | set(more), outputs, api_name=action, **QUIET)

        on([blocks.load], "show")
        on([self.new.click], "new")
        on([self.ask.click, self.question.submit], "ask")
        on([self.stop.click], "stop")
        on([self.attach.upload], "attach", self.attach)
        on([region.submit for region in regions], "form")
        self.connect.click(None, js=TOGGLE_SOURCES)
        blocks.load(None, None, self.sidebar, js=OPEN_IF_WIDE)
        left_sidebar = [self.new.click, self.conversations.select, self.account.submit]
        gr.on(left_sidebar, None, None, self.sidebar, js=CLOSE_IF_COVERING)
        asked = [self.ask.click, self.question.submit, self.starters.submit, self.thread.submit]
        gr.on(asked, None, None, self.panel, js=CLOSE)
        self.conversation.change(None, self.conversation, None, js=REMEMBER)
        latest_only: dict[str, Any] = QUIET | {"trigger_mode": "always_last"}
        searched = [self.tab, self.search, self.conversation]
        # Its `input` event misses text that is pasted.
        self.search.change(_search, searched, self.conversations, **latest_only)
        options = list(self.options.values())
        changes = [option.change for option in options]  # type: ignore[attr-defined]
        gr.on(changes, self._label_options, options, self.panel, **latest_only)
        gr.on(changes, None, options, None, js=KEEP_OPTIONS)
        blocks.load(None, options, options, js=RESTORE_OPTIONS)

    def _label_options(self, *values: str) -> dict[str, Any]:
        return gr.update(label=options_label(dict(zip(self.options, values, strict=True))))

    def _handle(
        self, action: str, values: dict[Any, Any], request: gr.Request, event: gr.EventData
    ) -> Iterator[Any]:
        fields = {"question": values[self.question], "files": values.get(self.attach)}
        if action == "show":
            fields = {"conversation": request.query_params.get("c", "")}
        if action == "form":
            fields = dict(event._data)
            action = fields.pop("action")
        visit = Visit(
            workspace_of(request.request),  # type: ignore[arg-type]
            values[self.conversation] or "",
            {name: values[component] for name, component in self.options.items()},
            (values[self.search] or "").strip(),
        )
        for screen in screens(values[self.tab], visit, action, fields):
            yield self._updates(screen) or gr.skip()

    def _updates(self, screen: Screen) -> dict[Any, Any]:
        for problem in screen.problems:
            gr.Warning(html.escape(problem), duration=15, title="That did not work")
        updates: dict[Any, Any] = {
            getattr(self, name): value for name, value in screen.values.items()
        }
        if screen.web_is_off:
            updates[self.options["web"]] = "off"
        return updates


def _search(tab: Tab, words: str, conversation: str, request: gr.Request) -> str:
    workspace = workspace_of(request.request)  # type: ignore[arg-type]
    found = list_conversations(workspace, conversation, words.strip())
    return tab.shown.write_changes("conversations", found)
