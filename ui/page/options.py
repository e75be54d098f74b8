"""The options under the ask box."""

from collections.abc import Mapping

import gradio as gr

PAUSES = {
    "Never": "none",
    "At the plan": "plan",
    "On an error": "error",
    "At the plan and the answer": "plan-and-answer",
    "At those and all code": "all",
}


def option_controls() -> dict[str, gr.components.Component]:
    """By the name of the field of `Request` that each one sets."""
    with gr.Row():
        depth = gr.Radio(
            [("Quick", "quick"), ("Standard", "standard"), ("Deep", "deep")],
            value="standard",
            label="Depth",
        )
        web = gr.Radio(
            [("When needed", "auto"), ("Always", "on"), ("Never", "off")],
            value="auto",
            label="Search the web",
        )
    with gr.Row():
        review = gr.Dropdown(list(PAUSES.items()), value="none", label="Pause for my review")
        ages = [("Any time", ""), *((f"Past {s}", s) for s in ("day", "week", "month", "year"))]
        recent = gr.Dropdown(ages, value="", label="Results from")
    with gr.Row():
        include = gr.Textbox(label="Only these domains", placeholder="who.int, nature.com")
        exclude = gr.Textbox(label="Never these domains")
    outline = gr.Textbox(
        label="Outline for a deep report", placeholder="One heading a line", lines=2
    )
    return {
        "depth": depth,
        "web": web,
        "review": review,
        "recent": recent,
        "include_domains": include,
        "exclude_domains": exclude,
        "outline": outline,
    }


def options_label(chosen: Mapping[str, str]) -> str:
    """Names what is not at its default, since that still applies once the panel is closed."""
    named = [
        chosen["depth"] != "standard" and chosen["depth"],
        {"on": "web always", "off": "no web"}.get(chosen["web"]),
        chosen["review"] != "none" and "review",
        chosen["recent"] and f"past {chosen['recent']}",
        (chosen["include_domains"] or chosen["exclude_domains"]) and "domains",
        chosen["outline"] and "outline",
    ]
    changed = ", ".join(name for name in named if name)
    return f"Options: {changed}" if changed else "Options"
