// Mounts a region of the page: shows the sections that the server sends, and sends back its forms.

import "/citecrew/frame.js";
import { showCitedPage } from "/citecrew/cited_page.js";
import "/citecrew/completion.js";
import "/citecrew/copy.js";
import { forgetDrafts, keepDraft, keepOpen, restoreDrafts } from "/citecrew/drafts.js";
import { pickFiles } from "/citecrew/files.js";

window.showCitedPage = showCitedPage;

let plotly = null;
window.loadPlotly = () => (plotly ??= new Promise((resolve, reject) => {
  const onload = () => resolve(window.Plotly);
  document.head.append(Object.assign(document.createElement("script"), { src: "/citecrew/plotly.js", onload, onerror: reject }));
}));

function show(container, html) {
  const incoming = document.createElement("template");
  incoming.innerHTML = html ?? "";
  const shown = new Map([...container.children].map((section) => [section.dataset.key, section]));
  const sections = [...incoming.content.children].map((section) => shown.get(section.dataset.key) ?? section);
  // The server only names what it has sent before, and a message may have been lost.
  if (sections.some((section) => section.matches("link"))) return { isIncomplete: true };
  const added = sections.filter((section) => !section.isConnected);
  const scheduled = container.querySelectorAll(".schedule").length;
  const before = new Map([...container.children].map((section) => [section.dataset.subject, section]));
  for (const section of added) {
    if (section.matches(".turn")) keepOpen(before.get(section.dataset.subject), section);
    restoreDrafts(section);
  }
  for (const section of [...container.children]) {
    if (sections.includes(section)) continue;
    section.querySelectorAll(".js-plotly-plot").forEach((chart) => window.Plotly.purge(chart));
    section.remove();
  }
  sections.forEach((section, place) => {
    if (container.children[place] !== section) container.insertBefore(section, container.children[place] ?? null);
  });
  added.forEach(window.citecrewReport.drawCharts);
  const last = sections.findLast((section) => !section.matches(".schedules"));
  // A new schedule stands at the end, which may be far from the form that made it.
  if (!added.includes(last) && container.querySelectorAll(".schedule").length > scheduled) {
    container.querySelector(".schedule:last-child").scrollIntoView({ block: "center" });
  }
  const isBeingEdited = last?.querySelector(".save[open]");
  return { wasEmpty: shown.size === 0, last: added.includes(last) && !isBeingEdited ? last : null };
}

function fieldsOf(form, submitter) {
  const fields = Object.fromEntries(new FormData(form, submitter));
  if ("timezone" in fields) fields.timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return null;
  if (form.dataset.prompt) {
    fields.title = prompt(form.dataset.prompt, fields.title);
    if (fields.title === null) return null;
  }
  return fields;
}

// In the page itself, because a new tab would not have a framed page's cookie.
async function showReply(form, field) {
  const reply = await (await fetch(form.action, { method: "POST" })).json();
  Object.assign(form.querySelector("input"), { value: reply[field] ?? reply.detail, hidden: false }).select();
}

export function mount(element, props, watch, trigger) {
  const name = element.closest(".block[id]").id;
  const container = Object.assign(document.createElement("div"), { className: "report region" });
  if (name === "conversations") Object.assign(container, { role: "navigation", ariaLabel: "Conversations" });
  element.after(container);

  const update = () => {
    const { isIncomplete, wasEmpty, last } = show(container, props.value);
    if (isIncomplete) trigger("submit", { action: "redraw" });
    if (!last) return;
    if (name === "thread") {
      window.citecrewReport.closeEvidence();
      // The button that asked is gone by now, and the keyboard would have lost its place.
      if (document.activeElement === document.body) Object.assign(last, { tabIndex: -1 }).focus({ preventScroll: true });
    }
    if (name === "thread" || (name === "live" && wasEmpty)) {
      requestAnimationFrame(() => last.scrollIntoView({ block: "start" }));
    }
  };
  watch("value", update);
  update();

  container.addEventListener("input", (event) => keepDraft(event.target));
  container.addEventListener("submit", async (event) => {
    const { then, shows } = event.target.dataset;
    if (then) addEventListener("focus", () => trigger("submit", { action: then }));
    if (event.target.hasAttribute("action") && !shows) return;
    event.preventDefault();
    if (shows) return showReply(event.target, shows);
    const fields = fieldsOf(event.target, event.submitter);
    if (!fields) return;
    if ("picksFiles" in event.target.dataset && !(fields.files = await pickFiles())) return;
    forgetDrafts(event.target);
    trigger("submit", fields);
    if (fields.action === "show") trigger("select");
  });
}
