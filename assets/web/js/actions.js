// What a reader can do to the open reading. A reply goes to the reading that asked, even if another is open by then.

import { announce } from "fivews/dom.js";
import { Article, KIND_NAMES, NO_ANSWER, SIDE_NAMES, tallyInWords } from "fivews/reading.js";
import * as server from "fivews/server.js";
import { isLive } from "fivews/settings.js";
import { changed, state, update } from "fivews/state.js";

export function open(reading) {
  update({ reading, presenting: false });
  if (reading && isLive) write(reading.focus);
}

export function select(question, reading = state.reading) {
  Object.assign(reading, { selected: question, vote: null });
  if (question) {
    Object.assign(question, { read: true, held: false });
    countVotes(question, reading);
    announceAnswer(question, reading);
  }
  changed({ reveal: true });
}

function announceAnswer(question, reading) {
  const { kind, text } = question.answer;
  const answer = kind === "none" ? NO_ANSWER : `${KIND_NAMES[kind]}: ${text}`;
  if (question.votes) announce(`${question.question} ${tallyInWords(question)}`);
  else if (!reading.isTallied(question)) announce(`${question.question} ${answer}`);
}

/** Have the server tally a yes/no question, unless it already has. */
export async function countVotes(question, reading = state.reading) {
  if (!isLive || !question.yes_no || question.votes || reading.pending.has(question)) return;
  await waitFor(reading, question, "Counting the passages…", async () => {
    while (!question.votes) {
      const { added, articles } = reading;
      const { tally, votes, passages } = await server.votes(articles, question.question);
      if (added === reading.added) Object.assign(question, { tally, votes, passages });
    }
  });
  const isOnShow = question === state.reading?.selected;
  if (isOnShow) announceAnswer(question, reading);
  changed({ reveal: isOnShow });
}

/** Ahead of any click, so that a click waits for nothing and an export holds the tallies. The selected one goes first. */
async function countListed(reading) {
  for (const { question } of [reading.selectedEntry ?? [], reading.listed].flat()) await countVotes(question, reading);
}

export function chooseVote(vote) {
  const { reading } = state;
  reading.vote = vote;
  announce(`${SIDE_NAMES[vote.vote]}: ${vote.text} ${reading.credit(vote)}`);
  changed({ revealVote: true });
}

/** In the order of the list: for, against, neutral, and round again. */
export function nextVote() {
  const { selectedEntry, vote } = state.reading;
  const votes = Object.keys(SIDE_NAMES).flatMap((side) => selectedEntry?.question.votes?.filter((one) => one.vote === side) ?? []);
  if (votes.length) chooseVote(votes[(votes.indexOf(vote) + 1) % votes.length]);
}

export const addArticle = (article) => recount([...state.reading.added, new Article(article)]);
export const removeArticle = (article) => recount(state.reading.added.filter((other) => other !== article));

function recount(added) {
  state.reading.setAdded(added);
  countListed(state.reading);
  changed();
}

/** A failure outside the questions, such as an export's. It is shown above the question box. */
export function report(error) {
  state.reading.problems.set("own", error.message);
  changed();
}

export function step(by) {
  const { listed, selectedEntry } = state.reading;
  const next = listed[selectedEntry ? selectedEntry.index + by : 0];
  if (next) select(next.question);
}

export function hideSelected() {
  const { reading } = state;
  const entry = reading.selectedEntry;
  if (!entry) return;
  entry.question.hidden = true;
  select((reading.listed[entry.index] ?? reading.listed.at(-1))?.question ?? null);
}

export function restoreHidden() {
  for (const question of state.reading.hidden) question.hidden = false;
  changed();
}

export function setFocus(focus) {
  state.reading.focus = focus;
  write(focus);
}

export function setComparing(comparing) {
  state.reading.comparing = comparing;
  if (comparing) write("baseline");
  else changed({ reveal: true });
}

/** Have the generator write one focus's questions, or the baseline's, unless it already has. */
export async function write(origin) {
  const { reading } = state;
  if (!reading.has(origin) && !reading.pending.has(origin)) {
    await waitFor(reading, origin, "Reading the article and writing questions…", async () => {
      const written = await (origin === "baseline" ? server.baseline(reading) : server.suggest(reading, origin));
      reading.addWritten(origin, written);
      announce(`${written.questions.length} questions are ready.`);
      countListed(reading);
    });
  }
  changed();
}

/** Resolves to whether the server answered. */
export const ask = (text) => addOwn("typed", `Looking for the answer to “${text}”`, (open) => server.ask(open, text));

export const askAbout = (span) =>
  addOwn("selection", "Writing a question about your selection…", (open) => server.about(open, span));

async function addOwn(origin, message, request) {
  const { reading } = state;
  if (reading.pending.has("own")) return false;
  let added;
  await waitFor(reading, "own", message, async () => {
    added = reading.addOwn(origin, await request(reading));
  });
  if (added) select(added, reading);
  else changed();
  return Boolean(added);
}

async function waitFor(reading, key, message, work) {
  reading.problems.delete(key);
  reading.pending.set(key, message);
  changed();
  try {
    await work();
  } catch (error) {
    reading.problems.set(key, error.message);
  }
  reading.pending.delete(key);
}
