// One article with all that has been asked of it. No DOM and no requests here.
//
// A question is the API's JSON plus its `trace`, its `origin`, and whether it is `held` back for "More questions",
// `hidden` by the presenter, or already `read`. One that is `yes_no` gains `tally`, `votes` and `passages` once counted.

export const FOCUSES = ["broad", "facts"];
export const OWN = ["typed", "selection"];
export const ORIGINS = [...FOCUSES, ...OWN, "baseline"];

export const KIND_NAMES = { long: "Passage", short: "Short answer", yes: "Yes", no: "No", none: "No answer" };
export const NO_ANSWER = "The article doesn’t answer this.";
export const DISCLOSURE = "The questions are machine-written. The answers are quotations from the article.";

export const SIDE_NAMES = { yes: "For", no: "Against", neutral: "Neutral" };
export const NO_SIDES = "No passage takes a side on this.";
const NO_FACT_CHECK = "This counts what passages say, not what is true. A model sorts them, and can be wrong.";

export const takesSides = ({ tally }) => tally.yes + tally.no > 0;

export const tallyInWords = ({ tally }) =>
  takesSides({ tally }) ? `Passages: ${tally.yes} for, ${tally.no} against, ${tally.neutral} neutral.` : NO_SIDES;

export function caveats({ votes, passages: { read, all } }) {
  const partly = read < all && `Only the ${read} most relevant of ${all} passages were read.`;
  return [votes.length > 0 && NO_FACT_CHECK, partly].filter(Boolean).join(" ");
}

const NAME_WORDS = 5;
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

export class Article {
  constructor({ title, text, url }) {
    Object.assign(this, { title, text, url: webAddress(url) });
    this.body = new CodePoints(text);
    this.headline = new CodePoints(title);
  }

  get site() {
    return this.url && new URL(this.url).hostname.replace(/^www\./, "");
  }
}

export class Reading extends Article {
  added = []; // further articles that the tallies count; replaced, never changed in place
  questions = [];
  rejected = [];
  seconds = {}; // by origin, for those that have been written
  pending = new Map(); // what is being waited for, by origin, or by the question being counted
  problems = new Map();
  focus = "broad";
  comparing = false;
  selected = null;
  vote = null; // the selected question's chosen one

  /** `provenance` is "sample", "saved" or "given". */
  constructor(article, id, provenance) {
    super(article);
    Object.assign(this, { id, provenance });
  }

  get articles() {
    return [this, ...this.added];
  }

  /** The article on show: the chosen vote's, or else this one. */
  get shown() {
    return this.articles[(this.selectedEntry && this.vote?.source_index) ?? 0];
  }

  /** With its number, since reports of one story may share a headline or a site. */
  nameOf(index) {
    const { site, title } = this.articles[index];
    const words = title.split(" ");
    const shortTitle = words.length > NAME_WORDS ? `${words.slice(0, NAME_WORDS).join(" ")}…` : title;
    return `[${index + 1}] ${site || shortTitle || (index ? "Added article" : "Your article")}`;
  }

  /** Where a vote comes from, once there is more than one article. */
  credit({ source_index: source, repeated_in: others }) {
    const also = others.length ? `; also in ${others.map((index) => this.nameOf(index)).join(", ")}` : "";
    return this.added.length ? this.nameOf(source) + also : "";
  }

  /** Every tally so far counted other articles, and is dropped. */
  setAdded(added) {
    Object.assign(this, { added, vote: null });
    for (const question of this.questions) for (const field of ["tally", "votes", "passages"]) delete question[field];
  }

  /** Whether a tally stands in place of the question's one answer. */
  isTallied(question) {
    return Boolean(question.votes) || this.pending.has(question) || this.problems.has(question);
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
