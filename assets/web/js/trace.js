// "How it was written": the copy gate word by word, where the copies came from, and the other beams.

import { html } from "fivews/dom.js";

const CONTEXT_CHARACTERS = 30;

const percent = (share) => `${Math.round(share * 100)}%`;

export const signed = (number, digits = 1) => number.toFixed(digits).replace("-", "−");

const gatedWord = ({ text, copied, source }) =>
  html(
    "li",
    { class: source ? "copied" : "generated" },
    html("span", { class: "word" }, text.trim()),
    html("span", { class: "gate" }, html("span", { style: { width: percent(copied) } })),
    html("small", {}, percent(copied), html("span", { class: "unseen" }, source ? ", copied" : ", generated")),
  );

/** Copied words that follow one another in their source as in the question, joined. */
function copiedRuns(words) {
  const runs = [];
  for (const { source, in_headline: inHeadline } of words.filter((word) => word.source)) {
    const last = runs.at(-1);
    if (last?.inHeadline === inHeadline && [0, 1].includes(source[0] - last.span[1])) last.span[1] = source[1];
    else runs.push({ span: [...source], inHeadline });
  }
  return runs;
}

function runInContext({ span: [start, end], inHeadline }, reading) {
  const text = inHeadline ? reading.headline : reading.body;
  const before = text.slice([start - CONTEXT_CHARACTERS, start]);
  const after = text.slice([end, end + CONTEXT_CHARACTERS]);
  // Each side stops at its paragraph's end, or else at a whole word.
  return html(
    "li",
    {},
    inHeadline && html("i", {}, "Headline: "),
    start > CONTEXT_CHARACTERS ? before.replace(/^[^]*\n|^\S*\s/, (cut) => (cut.endsWith("\n") ? "" : "… ")) : before,
    html("span", { class: "source" }, text.slice([start, end])),
    end + CONTEXT_CHARACTERS < text.length ? after.replace(/\n[^]*$|\s\S*$/, (cut) => (cut[0] === "\n" ? "" : " …")) : after,
  );
}

function beamTable({ question, trace }) {
  const beams = [{ question, score: trace.score, isChosen: true }, ...trace.other_beams].sort((a, b) => b.score - a.score);
  const row = ({ question, score, isChosen }) =>
    html("tr", { class: isChosen && "chosen" }, html("td", {}, question), html("td", {}, signed(score, 2)));
  const heading = (name) => html("th", { class: "label", scope: "col" }, name);
  return html("table", {}, html("tr", {}, heading("Beams"), heading("Score")), beams.map(row));
}

export function traceView(question, reading) {
  const { words } = question.trace;
  const runs = copiedRuns(words);
  return html(
    "div",
    { class: "trace" },
    html("p", { class: "label" }, "Copy gate"),
    html("ol", { class: "gated" }, words.map(gatedWord)),
    html("p", { class: "note" }, "Boxed words were copied, the rest generated. Each bar is the share that came from copying."),
    runs.length > 0 && html("p", { class: "label" }, "Copied from"),
    runs.length > 0 && html("ul", { class: "sources" }, runs.map((run) => runInContext(run, reading))),
    beamTable(question),
    html("p", { class: "note" }, "The wordings that the search kept, by mean log-probability. The one in bold is shown."),
  );
}
