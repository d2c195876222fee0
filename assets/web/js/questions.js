// The list of questions, and the controls around it.

import { ask, restoreHidden, select, setFocus, write } from "fivews/actions.js";
import { answerCard } from "fivews/answer.js";
import { button, byId, html, progress, redraw } from "fivews/dom.js";
import { lightPoint } from "fivews/plot.js";
import { isLive } from "fivews/settings.js";
import { changed, onChange, state } from "fivews/state.js";

const PLACEHOLDERS = 5;

function item(entry, reading) {
  const { question, index, group, label } = entry;
  const isSelected = question === reading.selected;
  const attributes = {
    "data-question": index,
    "data-key": `question-${index}`,
    "aria-expanded": String(isSelected),
    onclick: () => select(question),
    onpointerenter: () => lightPoint(entry),
    onpointerleave: () => lightPoint(null),
  };
  return html(
    "li",
    { class: [group, isSelected ? "selected" : "", question.read ? "read" : ""].join(" "), "data-label": label },
    button(attributes, question.question),
    isSelected && answerCard(question, reading),
  );
}

function list(reading, group) {
  const entries = reading.listed.filter((entry) => entry.group === group);
  return entries.length > 0 && html("ol", { class: "question-list" }, entries.map((entry) => item(entry, reading)));
}

/** The questions that the generator wrote for an origin, or why there are none yet. */
function written(reading, origin, group) {
  if (reading.pending.has(origin)) {
    const message = state.models.state === "loading" ? state.models.message : reading.pending.get(origin);
    const lines = Array.from({ length: PLACEHOLDERS }, () => html("div", { class: "placeholder" }));
    return html("div", { role: "status" }, progress(message), lines);
  }
  if (reading.problems.has(origin)) {
    const again = button({ class: "link", onclick: () => write(origin) }, "Try again");
    return html("p", { class: "problem", role: "alert" }, reading.problems.get(origin), " ", again);
  }
  return list(reading, group) || html("p", { class: "note" }, "No questions of this kind to show for this article.");
}

function showMore() {
  const [first] = state.reading.releaseMore();
  changed();
  focusQuestion(first);
}

function focusQuestion(question) {
  const { index } = state.reading.listed.find((entry) => entry.question === question);
  byId("questions").querySelector(`[data-question="${index}"]`).focus();
}

const hint = () =>
  html(
    "p",
    { class: "note hint" },
    "Choose one to see where the article answers it.",
    isLive && html("span", { class: "wide-word" }, " Or select words in the article to get a question about them."),
  );

function ours(reading) {
  const { focus, held, hidden, pending, comparing, listed } = reading;
  const own = list(reading, "own");
  const isLiveResult = reading.has(focus) && reading.provenance !== "saved";
  return html(
    "div",
    {},
    comparing && html("h3", {}, "fivews"),
    comparing && html("p", { class: "note" }, "Written for a newcomer to the story, and filtered."),
    !comparing && listed.length > 0 && hint(),
    written(reading, focus, "suggested"),
    html(
      "div",
      { class: "list-foot" },
      held.length > 0 && button({ class: "link", id: "more", onclick: showMore }, "More questions"),
      hidden.length > 0 && button({ class: "link", onclick: restoreHidden }, `Restore ${hidden.length} hidden`),
      isLiveResult && html("span", { class: "timing" }, `Written in ${reading.seconds[focus].toFixed(1)} s`),
    ),
    (own || pending.has("own")) && html("h3", {}, "Your questions"),
    own,
    pending.has("own") && html("div", { id: "own-progress", role: "status" }, progress(pending.get("own"))),
  );
}

const baseline = (reading) =>
  html(
    "div",
    { id: "baseline" },
    html("h3", {}, "SQuAD-style baseline"),
    html("p", { class: "note" }, "Written like a comprehension test, and unfiltered."),
    written(reading, "baseline", "baseline"),
  );

function draw({ reveal, revealVote }) {
  const { reading } = state;
  if (!reading) return;
  const hadFocus = byId("questions").contains(document.activeElement);
  const wasWaiting = byId("own-progress");
  redraw(byId("questions"), ours(reading), reading.comparing && baseline(reading));
  byId("ask-problem").textContent = reading.problems.get("own") ?? "";
  for (const choice of byId("focus").children) {
    choice.setAttribute("aria-pressed", choice.dataset.focus === reading.focus);
    choice.hidden = !isLive && !reading.has(choice.dataset.focus);
  }
  const selected = byId("questions").querySelector(".selected");
  const isStale = document.activeElement.matches("body, [data-question]:not(.selected > *)");
  if (hadFocus && (reveal ? isStale : document.activeElement === document.body)) {
    (selected?.firstChild ?? byId("questions-heading")).focus({ preventScroll: true });
  }
  // Where the list and the plot scroll together, a click on a point must not carry the plot out of sight.
  const usingPlot = byId("plot").contains(document.activeElement) && byId("rail").offsetParent;
  if (reveal && !usingPlot) selected?.scrollIntoView({ block: "nearest" });
  if (revealVote) selected?.querySelector('[data-vote][aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  if (!wasWaiting) byId("own-progress")?.scrollIntoView({ block: "nearest" });
}

export function setUpQuestions() {
  for (const choice of byId("focus").children) choice.addEventListener("click", () => setFocus(choice.dataset.focus));
  byId("to-map").addEventListener("click", () => byId("map-pane").scrollIntoView());
  byId("ask-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = byId("ask").value;
    if (typed.trim() && (await ask(typed.trim())) && byId("ask").value === typed) byId("ask").value = "";
  });
  onChange(draw);
}
