// The article, with the selected answer marked in it.

import { byId, html, redraw } from "fivews/dom.js";
import { CodePoints, DISCLOSURE, KIND_NAMES } from "fivews/reading.js";
import { onChange, state } from "fivews/state.js";

const PROVENANCE = { sample: "Fictional sample", saved: "Saved reading" };
const WORDS_A_MINUTE = 230;

let drawn = { reading: null };
let paragraphs = [];

/** The text from start to end, wrapped wherever a layer's spans lie. Earlier layers hold later ones. */
function paint(text, [start, end], [layer, ...inner]) {
  if (!layer) return text.slice([start, end]);
  const pieces = [];
  let at = start;
  for (const span of layer.spans.toSorted((a, b) => a[0] - b[0])) {
    const [from, to] = [Math.max(span[0], at), Math.min(span[1], end)];
    if (from >= to) continue;
    pieces.push(paint(text, [at, from], inner), layer.wrap(paint(text, [from, to], inner), from === span[0]));
    at = to;
  }
  return [...pieces, paint(text, [at, end], inner)];
}

function answerLayers({ kind, span, passage }) {
  if (!passage) return [];
  const mark = (content, isStart) => html("mark", { class: kind, "data-kind": isStart && KIND_NAMES[kind] }, content);
  const sentence = { spans: span ? [passage] : [], wrap: (content) => html("span", { class: "passage" }, content) };
  return [sentence, { spans: [span ?? passage], wrap: mark }];
}

function sourceLayer(trace, inHeadline) {
  const copied = trace?.words.filter((word) => word.source && word.in_headline === inHeadline) ?? [];
  return { spans: copied.map((word) => word.source), wrap: (content) => html("span", { class: "source" }, content) };
}

function drawArticle(reading) {
  let start = 0;
  paragraphs = reading.text.split("\n").flatMap((line) => {
    const span = [start, start + new CodePoints(line).length];
    start = span[1] + 1;
    return line ? [{ span, element: html("p", { "data-start": span[0] }, line), painted: false }] : [];
  });
  redraw(byId("text"), paragraphs.map((paragraph) => paragraph.element));
  const minutes = Math.ceil(reading.text.split(/\s+/).length / WORDS_A_MINUTE);
  const link = { href: reading.url, target: "_blank", rel: "noopener noreferrer" };
  redraw(
    byId("byline"),
    reading.provenance in PROVENANCE && html("b", {}, PROVENANCE[reading.provenance]),
    reading.url && html("a", link, `Source: ${new URL(reading.url).hostname.replace(/^www\./, "")}`),
    html("span", {}, `${minutes} min read`),
    html("span", { class: "disclosure" }, DISCLOSURE),
  );
  byId("article").scrollTo({ top: 0, behavior: "instant" });
}

function drawMarks(reading, question, trace) {
  const { title, headline, body } = reading;
  redraw(byId("headline"), title ? paint(headline, [0, headline.length], [sourceLayer(trace, true)]) : "Your article");
  const layers = question ? [...answerLayers(question.answer), sourceLayer(trace, false)] : [];
  const spans = layers.flatMap((layer) => layer.spans);
  for (const paragraph of paragraphs) {
    const touched = spans.some(([start, end]) => start < paragraph.span[1] && end > paragraph.span[0]);
    if (touched || paragraph.painted) redraw(paragraph.element, paint(body, paragraph.span, layers));
    paragraph.painted = touched;
  }
}

/** Scrolls the article's own pane only, and keeps the start of a tall answer in view. */
function scrollToMark() {
  const pane = byId("article");
  const marks = [...pane.querySelectorAll("mark")].map((mark) => mark.getBoundingClientRect());
  if (!marks.length) return;
  const origin = pane.getBoundingClientRect().top - pane.scrollTop;
  const [top, bottom] = [marks[0].top - origin, marks.at(-1).bottom - origin];
  const room = Math.max((pane.clientHeight - (bottom - top)) * 0.4, 40);
  const fitsUnderHeadline = bottom < pane.clientHeight * 0.8;
  pane.scrollTo({ top: fitsUnderHeadline ? 0 : top - room });
}

export function setUpArticle() {
  onChange(({ reveal }) => {
    const { reading } = state;
    const question = reading?.selectedEntry?.question;
    const trace = (state.showTrace && question?.trace) || null;
    // Drawing only what changed leaves a reader's half-made selection alone when questions arrive.
    if (reading && reading !== drawn.reading) drawArticle(reading);
    if (reading && (reading !== drawn.reading || question !== drawn.question || trace !== drawn.trace)) {
      drawMarks(reading, question, trace);
    }
    drawn = { reading, question, trace };
    if (reading && reveal) scrollToMark();
  });
}
