// One article with all that has been asked of it. No DOM and no requests here.
//
// A question is the API's JSON plus its `trace`, its `origin`, and whether it is `held` back for "More questions",
// `hidden` by the presenter, or already `read`.

export const FOCUSES = ["broad", "facts"];
export const OWN = ["typed", "selection"];
export const ORIGINS = [...FOCUSES, ...OWN, "baseline"];

export const KIND_NAMES = { long: "Passage", short: "Short answer", yes: "Yes", no: "No", none: "No answer" };
export const NO_ANSWER = "The article doesn’t answer this.";
export const DISCLOSURE = "The questions are machine-written. The answers are quotations from the article.";

const FOLLOW_UPS = 2;
const MORE_AT_A_TIME = 5;

/** Slices by code points, as the server counts. JavaScript's own strings count an emoji twice. */
export class CodePoints {
  constructor(text) {
    this.points = Array.from(text);
    this.length = this.points.length;
  }

  slice([start, end]) {
    return this.points.slice(Math.max(start, 0), end).join("");
  }
}

export class Reading {
  questions = [];
  rejected = [];
  seconds = {}; // by origin, for those that have been written
  pending = new Map(); // what is being waited for, by origin
  problems = new Map();
  focus = "broad";
  comparing = false;
  selected = null;

  /** `provenance` is "sample", "saved" or "given". */
  constructor({ title, text, url }, id, provenance) {
    Object.assign(this, { id, title, text, provenance, url: webAddress(url) });
    this.body = new CodePoints(text);
    this.headline = new CodePoints(title);
  }

  has(origin) {
    return origin in this.seconds;
  }

  addWritten(origin, { questions, more, rejected, seconds }) {
    this.questions.push(...questions.map((question) => ({ ...question, origin })));
    this.questions.push(...more.map((question) => ({ ...question, origin, held: true })));
    this.rejected.push(...rejected.map((question) => ({ ...question, origin })));
    this.seconds[origin] = seconds;
  }

  addOwn(origin, question) {
    this.questions.push({ ...question, origin });
    return this.questions.at(-1);
  }

  /** The questions on show, each with its index among them, its group, and the label that it bears on the plot. */
  get listed() {
    const groups = { suggested: [this.focus], own: OWN, baseline: this.comparing ? ["baseline"] : [] };
    return Object.entries(groups)
      .flatMap(([group, origins]) =>
        this.questions
          .filter((question) => origins.includes(question.origin) && !question.held && !question.hidden)
          .map((question, n) => ({ question, group, label: group === "own" ? letters(n) : String(n + 1) })),
      )
      .map((entry, index) => ({ ...entry, index }));
  }

  get selectedEntry() {
    return this.listed.find((entry) => entry.question === this.selected);
  }

  get suggested() {
    return this.questions.filter((question) => question.origin === this.focus && !question.hidden);
  }

  get held() {
    return this.suggested.filter((question) => question.held);
  }

  get hidden() {
    return this.questions.filter((question) => question.hidden);
  }

  get rejectedInFocus() {
    return this.rejected.filter((question) => question.origin === this.focus);
  }

  releaseMore() {
    const released = this.held.slice(0, MORE_AT_A_TIME);
    for (const question of released) question.held = false;
    return released;
  }

  /** The unread suggestions whose answers lie nearest to this one's; with no answer to be near, the best ones. */
  followUps({ answer }) {
    const middle = ([start, end]) => (start + end) / 2;
    const distance = (other) => (answer.passage ? Math.abs(middle(other.answer.passage) - middle(answer.passage)) : 0);
    const unread = this.suggested.filter((question) => !question.read && question.answer.passage);
    return unread.sort((a, b) => distance(a) - distance(b)).slice(0, FOLLOW_UPS);
  }
}

/** A, B, ... Z, AA, AB. */
const letters = (n) => (n >= 26 ? letters(Math.floor(n / 26) - 1) : "") + String.fromCharCode(65 + (n % 26));

/** Nothing but http and https may become a link. */
const webAddress = (url) => (/^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).href : "");
