// Presenter mode: large type, and keys or a clicker to step through the questions.

import { hideSelected, nextVote, setComparing, step } from "fivews/actions.js";
import { isAdding } from "fivews/adding.js";
import { toggleTrace } from "fivews/answer.js";
import { byId, redraw } from "fivews/dom.js";
import { changed, onChange, state } from "fivews/state.js";
import { tallyBar } from "fivews/votes.js";

function setPresenting(presenting) {
  state.presenting = presenting;
  if (presenting && !state.reading.selectedEntry) step(1);
  changed({ reveal: true });
  byId(presenting ? "next" : "present").focus();
}

const [forward, back] = [() => step(1), () => step(-1)];
const KEYS = {
  arrowright: forward,
  arrowdown: forward,
  pagedown: forward, // what clickers send
  arrowleft: back,
  arrowup: back,
  pageup: back,
  h: hideSelected,
  v: nextVote,
  w: toggleTrace,
  c: () => byId("compare-switch").hidden || setComparing(!state.reading.comparing),
  escape: () => setPresenting(false),
};

function onKey(event) {
  if (!state.presenting || isAdding() || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
  const key = event.key.toLowerCase();
  if (event.target === byId("ask") && !key.startsWith("page")) {
    if (key === "escape") byId("next").focus();
  } else if (key in KEYS) {
    event.preventDefault();
    KEYS[key]();
  }
}

function draw() {
  if (!state.presenting) return;
  const { listed, selectedEntry, title } = state.reading;
  byId("stage-question").textContent = selectedEntry?.question.question ?? title;
  const hasVotes = selectedEntry?.question.votes?.length > 0;
  byId("vote-key").hidden = byId("stage-tally").hidden = !hasVotes;
  redraw(byId("stage-tally"), hasVotes && tallyBar(selectedEntry.question));
  byId("stage-position").textContent = `${selectedEntry ? selectedEntry.index + 1 : "–"} of ${listed.length}`;
}

export function setUpPresenter() {
  byId("present").addEventListener("click", () => setPresenting(true));
  byId("leave").addEventListener("click", () => setPresenting(false));
  byId("next").addEventListener("click", forward);
  byId("previous").addEventListener("click", back);
  document.addEventListener("keydown", onKey);
  onChange(draw);
}
