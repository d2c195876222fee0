// The article, with the selected answer or a tally's votes marked in it.

import { select } from "fivews/actions.js";
import { button, byId, html, redraw } from "fivews/dom.js";
import { CodePoints, DISCLOSURE, KIND_NAMES, SIDE_NAMES } from "fivews/reading.js";
import { onChange, state } from "fivews/state.js";

const PROVENANCE = { sample: "Fictional sample", saved: "Saved reading" };
const WORDS_A_MINUTE = 230;

let drawn = { article: null };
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

function voteLayers(votes, reading) {
  const here = votes.filter((vote) => reading.articles[vote.source_index] === reading.shown);
  return here.map((vote) => {
    const classes = `vote ${vote.vote}${vote === reading.vote ? " chosen" : ""}`;
    const wrap = (content, isStart) => html("mark", { class: classes, "data-kind": isStart && SIDE_NAMES[vote.vote] }, content);
    return { spans: [vote.passage], wrap };
  });
}

function sourceLayer(trace, inHeadline) {
  const copied = trace?.words.filter((word) => word.source && word.in_headline === inHeadline) ?? [];
  return { spans: copied.map((word) => word.source), wrap: (content) => html("span", { class: "source" }, content) };
}

function drawArticle(article, reading) {
  let start = 0;
  paragraphs = article.text.split("\n").flatMap((line) => {
    const span = [start, start + new CodePoints(line).length];
    start = span[1] + 1;
    return line ? [{ span, element: html("p", { "data-start": span[0] }, line), painted: false }] : [];
  });
  redraw(byId("text"), paragraphs.map((paragraph) => paragraph.element));
  const minutes = Math.ceil(article.text.split(/\s+/).length / WORDS_A_MINUTE);
  const link = { href: article.url, target: "_blank", rel: "noopener noreferrer" };
  const isAdded = article !== reading;
  redraw(
    byId("byline"),
    isAdded && html("b", {}, "Added to the count"),
    !isAdded && reading.provenance in PROVENANCE && html("b", {}, PROVENANCE[reading.provenance]),
    article.url && html("a", link, `Source: ${article.site}`),
    html("span", {}, `${minutes} min read`),
    isAdded && button({ class: "link", onclick: returnToFirst }, "Back to the first article"),
    html("span", { class: "disclosure" }, DISCLOSURE),
  );
  byId("selection-keys").hidden = isAdded;
  byId("article").scrollTo({ top: 0, behavior: "instant" });
}

function returnToFirst() {
  select(state.reading.selected);
  byId("article").focus();
}

function drawMarks({ article, answer, votes, trace }, reading) {
  const { title, headline, body } = article;
  const untitled = article === reading ? "Your article" : "Added article";
  redraw(byId("headline"), title ? paint(headline, [0, headline.length], [sourceLayer(trace, true)]) : untitled);
  const layers = [...(answer ? answerLayers(answer) : voteLayers(votes ?? [], reading)), sourceLayer(trace, false)];
  const spans = layers.flatMap((layer) => layer.spans);
  for (const paragraph of paragraphs) {
    const touched = spans.some(([start, end]) => start < paragraph.span[1] && end > paragraph.span[0]);
    if (touched || paragraph.painted) redraw(paragraph.element, paint(body, paragraph.span, layers));
    paragraph.painted = touched;
  }
}

/** Scrolls the article's own pane only, and keeps the start of a tall answer in view. */
function scrollToMark({ votes, vote }) {
  const pane = byId("article");
  const all = [...pane.querySelectorAll(vote ? "mark.chosen" : "mark")];
  const marks = (votes ? all.slice(0, 1) : all).map((mark) => mark.getBoundingClientRect());
  if (!marks.length) return;
  const origin = pane.getBoundingClientRect().top - pane.scrollTop;
  const [top, bottom] = [marks[0].top - origin, marks.at(-1).bottom - origin];
  const room = Math.max((pane.clientHeight - (bottom - top)) * 0.4, 40);
  const fitsUnderHeadline = bottom < pane.clientHeight * 0.8;
  pane.scrollTo({ top: fitsUnderHeadline ? 0 : top - room });
}

function wanted(reading) {
  const [article, question] = [reading.shown, reading.selectedEntry?.question];
  return {
    article,
    answer: question && !reading.isTallied(question) && question.answer,
    votes: question?.votes,
    vote: reading.vote,
    trace: (state.showTrace && article === reading && question?.trace) || null,
  };
}

export function setUpArticle() {
  onChange(({ reveal, revealVote }) => {
    const { reading } = state;
    if (!reading) return;
    const view = wanted(reading);
    // Drawing only what changed leaves a reader's half-made selection alone when questions arrive.
    if (view.article !== drawn.article) drawArticle(view.article, reading);
    if (Object.keys(view).some((part) => view[part] !== drawn[part])) drawMarks(view, reading);
    drawn = view;
    if (reveal || revealVote) scrollToMark(view);
  });
}
