// The tally of a yes/no question: its bar, the passages that voted, and the articles that they come from.

import { chooseVote, countVotes, removeArticle } from "fivews/actions.js";
import { openAdding } from "fivews/adding.js";
import { button, html, progress } from "fivews/dom.js";
import { caveats, NO_SIDES, SIDE_NAMES, takesSides } from "fivews/reading.js";
import { isLive } from "fivews/settings.js";

const SIDES = Object.keys(SIDE_NAMES);
const GLOSSES = { yes: "say yes", no: "say no", neutral: "take no side" };

export function tallyBar({ tally }) {
  const figure = (side) => html("li", { class: side }, html("b", {}, String(tally[side])), ` ${SIDE_NAMES[side].toLowerCase()}`);
  const share = (side) => tally[side] > 0 && html("span", { class: side, style: { flexGrow: tally[side] } });
  return [html("ul", { class: "counts" }, SIDES.map(figure)), html("div", { class: "bar" }, SIDES.map(share))];
}

function voteItem(vote, question, reading) {
  const attributes = {
    "data-vote": vote.vote,
    "data-key": `vote-${question.votes.indexOf(vote)}`,
    "aria-pressed": String(vote === reading.vote),
    onclick: () => chooseVote(vote),
  };
  const credit = reading.credit(vote);
  const side = html("span", { class: "unseen" }, `${SIDE_NAMES[vote.vote]}: `);
  return html("li", {}, button(attributes, side, html("span", { class: "quote" }, vote.text), credit && html("cite", {}, credit)));
}

function group(side, question, reading) {
  const votes = question.votes.filter((vote) => vote.vote === side);
  return (
    votes.length > 0 &&
    html(
      "div",
      { class: `votes ${side}` },
      html("p", { class: "label kind" }, SIDE_NAMES[side], html("span", {}, ` passages that ${GLOSSES[side]}`)),
      html("ul", { "aria-label": SIDE_NAMES[side] }, votes.map((vote) => voteItem(vote, question, reading))),
    )
  );
}

function articleList(reading) {
  const item = (article, index) => {
    const name = reading.nameOf(index);
    const remove = { class: "link", "aria-label": `Remove ${name}`, onclick: () => removeArticle(article) };
    return html("li", {}, html("span", {}, name), isLive && index > 0 && button(remove, "Remove"));
  };
  return [
    reading.added.length > 0 && html("ul", { class: "counted", "aria-label": "Articles counted" }, reading.articles.map(item)),
    isLive && button({ class: "link", id: "add-article", "data-key": "add", onclick: openAdding }, "Add another article to the count"),
  ];
}

export function tallyView(question, reading) {
  const { votes } = question;
  const again = button({ class: "link", onclick: () => countVotes(question) }, "Try again");
  return html(
    "div",
    { class: "tally" },
    html("p", { class: "label" }, "Passages for and against"),
    reading.pending.has(question) && html("div", { role: "status" }, progress(reading.pending.get(question))),
    reading.problems.has(question) && html("p", { class: "problem", role: "alert" }, reading.problems.get(question), " ", again),
    votes?.length > 0 && tallyBar(question),
    votes && !takesSides(question) && html("p", { class: "unanswered" }, NO_SIDES),
    votes && html("p", { class: "note" }, caveats(question)),
    articleList(reading),
    votes && SIDES.map((side) => group(side, question, reading)),
  );
}
