// What opens under the selected question.

import { hideSelected, select } from "fivews/actions.js";
import { button, html } from "fivews/dom.js";
import { KIND_NAMES, NO_ANSWER } from "fivews/reading.js";
import { changed, state } from "fivews/state.js";
import { traceView } from "fivews/trace.js";
import { tallyView } from "fivews/votes.js";

export function toggleTrace() {
  state.showTrace = !state.showTrace;
  changed({ reveal: state.showTrace });
}

function followUps(question, reading) {
  const offer = (next) => html("li", {}, button({ onclick: () => select(next) }, next.question));
  const nearest = reading.followUps(question);
  return (
    nearest.length > 0 &&
    html("div", { class: "follow-ups" }, html("p", { class: "label" }, "Read next"), html("ul", {}, nearest.map(offer)))
  );
}

const quotation = ({ kind, text }) => [
  html("p", { class: "label kind" }, KIND_NAMES[kind]),
  kind === "none" ? html("p", { class: "unanswered" }, NO_ANSWER) : html("blockquote", {}, text),
];

export function answerCard(question, reading) {
  const { answer, trace } = question;
  const isTallied = reading.isTallied(question);
  const traceToggle = { class: "link", "data-key": "trace", "aria-expanded": String(state.showTrace), onclick: toggleTrace };
  return html(
    "div",
    { class: isTallied ? "answer" : `answer ${answer.kind}` },
    isTallied ? tallyView(question, reading) : quotation(answer),
    html(
      "div",
      { class: "answer-actions" },
      trace && button(traceToggle, "How it was written"),
      button({ class: "link", "aria-label": "Hide this question", onclick: hideSelected }, "Hide"),
    ),
    trace && state.showTrace ? traceView(question, reading) : followUps(question, reading),
  );
}
