// A reading as JSON, and back. A file may come from anyone, so each field is checked as it is read.

import { Article, FOCUSES, KIND_NAMES, ORIGINS, Reading, SIDE_NAMES } from "fivews/reading.js";

const FORMAT_VERSION = 1;
const NOT_A_READING = "That file isn’t a saved reading: open one that Export made, or give the article’s text.";

export function toSaved(reading) {
  const { id, title, text, url, focus, comparing, rejected } = reading;
  return {
    format_version: FORMAT_VERSION,
    ...{ id, title, text, url, focus, comparing },
    seconds: reading.seconds[focus] ?? 0,
    seconds_by_origin: reading.seconds,
    questions: reading.questions.map(({ read, ...question }) => question),
    rejected,
    added_articles: reading.added.map(({ title, text, url }) => ({ title, text, url })),
  };
}

export function parseSaved(json) {
  let saved;
  try {
    saved = JSON.parse(json);
  } catch {
    throw new Error(NOT_A_READING);
  }
  return fromSaved(saved);
}

export function fromSaved(saved) {
  if (saved?.format_version > FORMAT_VERSION) {
    throw new Error("That reading was saved by a newer fivews: update fivews to open it.");
  }
  checked(saved, saved?.format_version === FORMAT_VERSION);
  const reading = new Reading(readArticle(saved), string(saved.id), "saved");
  reading.added = objects(saved.added_articles ?? []).map((article) => new Article(readArticle(article)));
  reading.focus = oneOf(saved.focus, FOCUSES);
  for (const [origin, seconds] of Object.entries(saved.seconds_by_origin ?? {})) {
    reading.seconds[oneOf(origin, ORIGINS)] = number(seconds);
  }
  reading.comparing = saved.comparing === true && reading.has("baseline");
  reading.questions = objects(saved.questions).map((question) => ({
    ...readQuestion(question, reading),
    trace: question.trace ? readTrace(question.trace, reading) : null,
    held: question.held === true,
    hidden: question.hidden === true,
    yes_no: question.yes_no === true,
    ...(question.votes && readVotes(question, reading)),
  }));
  reading.rejected = objects(saved.rejected).map((one) => ({ ...readQuestion(one, reading), reason: string(one.reason) }));
  return reading;
}

const readArticle = ({ title, text, url }) => ({ title: string(title), text: string(text), url: string(url) });

/** The quotations come from the articles, and the tally from the votes, whatever the file says. */
function readVotes(question, { articles }) {
  const sides = Object.keys(SIDE_NAMES);
  const articleIndex = (index) => oneOf(index, [...articles.keys()]);
  const votes = objects(question.votes).map((vote) => {
    const source = articleIndex(vote.source_index);
    const passage = spanIn(vote.passage, articles[source].body);
    return {
      vote: oneOf(vote.vote, sides),
      ...{ source, source_index: source, text: articles[source].body.slice(passage), passage },
      score: number(vote.score),
      repeated_in: checked(vote.repeated_in, Array.isArray(vote.repeated_in)).map(articleIndex),
    };
  });
  const tally = Object.fromEntries(sides.map((side) => [side, votes.filter(({ vote }) => vote === side).length]));
  return { tally, votes, passages: { read: number(question.passages?.read), all: number(question.passages?.all) } };
}

function readQuestion({ question, answer, answerability, granularity, origin }, { body }) {
  const kind = oneOf(answer?.kind, Object.keys(KIND_NAMES));
  const passage = kind === "none" ? null : spanIn(answer.passage, body);
  const span = kind === "short" ? spanIn(answer.span, body) : null;
  return {
    question: string(question),
    answer: { kind, text: passage ? body.slice(span ?? passage) : "", span, passage }, // a quotation, whatever the file says
    answerability: number(answerability),
    granularity: number(granularity),
    origin: oneOf(origin, ORIGINS),
  };
}

function readTrace(trace, { body, headline }) {
  return {
    words: objects(trace.words).map((word) => ({
      text: string(word.text),
      copied: number(word.copied),
      source: word.source ? spanIn(word.source, word.in_headline ? headline : body) : null,
      in_headline: Boolean(word.in_headline),
    })),
    score: number(trace.score),
    other_beams: objects(trace.other_beams).map((beam) => ({ question: string(beam.question), score: number(beam.score) })),
    written_for: spanIn(trace.written_for, body),
  };
}

function checked(value, isValid) {
  if (!isValid) throw new Error(NOT_A_READING);
  return value;
}

const string = (value) => checked(value, typeof value === "string");
const number = (value) => checked(value, Number.isFinite(value) && Math.abs(value) < 1e6);
const oneOf = (value, allowed) => checked(value, allowed.includes(value));
const objects = (value) => checked(value, Array.isArray(value) && value.every((item) => item instanceof Object));

function spanIn(span, text) {
  checked(span, Array.isArray(span) && span.length === 2 && span.every(Number.isInteger));
  return checked(span, 0 <= span[0] && span[0] < span[1] && span[1] <= text.length);
}
