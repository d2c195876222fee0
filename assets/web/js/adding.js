// The dialog that adds another article on the same story to the tallies.

import { addArticle } from "fivews/actions.js";
import { byId, progress, redraw, submitOnEnter, whenFileChosen } from "fivews/dom.js";
import * as server from "fivews/server.js";
import { settings } from "fivews/settings.js";
import { onChange, state } from "fivews/state.js";

let adding = null; // the latest attempt; closing the dialog abandons it

export const isAdding = () => byId("adding").open;

export function openAdding() {
  byId("adding-problem").textContent = "";
  byId("adding").showModal();
}

function requireRoomFor({ text }) {
  const { articles } = state.reading;
  if (articles.some((article) => article.text === text)) throw new Error("That article is already counted: give another one.");
  if (articles.length >= settings.maxSources) throw new Error(`A count takes up to ${settings.maxSources} articles: remove one first.`);
}

/** On failure the dialog stays open, and the box as it was. Resolves to whether the article was added. */
async function attempt(loading) {
  const mine = (adding = Symbol());
  byId("adding-problem").textContent = "";
  redraw(byId("adding-progress"), progress("Opening the article…"));
  const { article, error } = await loading
    .then((article) => {
      requireRoomFor(article);
      return { article };
    })
    .catch((error) => ({ error }));
  if (adding !== mine) return false;
  redraw(byId("adding-progress"));
  if (error) {
    byId("adding-problem").textContent = error.message;
    return false;
  }
  byId("adding").close();
  byId("add-article")?.focus({ preventScroll: true });
  addArticle(article);
  return true;
}

export const addFile = (file) => attempt(server.fileArticle(file));

export function setUpAdding() {
  const [dialog, source] = ["adding", "adding-source"].map(byId);
  byId("adding-form").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await attempt(server.typedArticle(source.value))) source.value = "";
  });
  submitOnEnter(source);
  whenFileChosen(byId("adding-choose"), byId("adding-file"), addFile);
  byId("adding-cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    adding = null;
    redraw(byId("adding-progress"));
  });
  onChange(() => state.reading || dialog.close()); // the browser's Back button closes the reading under it
}
