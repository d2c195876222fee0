// The start screen, and every way of opening an article: the box, a file, a sample, a link.

import { open, report } from "fivews/actions.js";
import { addFile, isAdding } from "fivews/adding.js";
import { button, byId, html, progress, redraw, submitOnEnter, whenFileChosen } from "fivews/dom.js";
import { Reading } from "fivews/reading.js";
import { parseSaved } from "fivews/saved.js";
import * as server from "fivews/server.js";
import { settings } from "fivews/settings.js";
import { onChange, state } from "fivews/state.js";

let opening = null; // the latest attempt; an earlier one that ends later is dropped

/** `load` gives a Reading, and the query of a link that reopens it. On failure the box stays as it was. */
async function attempt(load) {
  const mine = (opening = Symbol());
  byId("source-problem").textContent = "";
  drawProgress();
  const { reading = null, query, error } = await load().catch((error) => ({ error }));
  if (opening !== mine) return;
  opening = null;
  if (error && state.reading) return report(error); // a stray drop must not close the open reading
  if (error) byId("source-problem").textContent = error.message;
  else goTo(query);
  open(reading);
  byId(error ? "source" : "questions-heading").focus({ preventScroll: !error });
}

function goTo(query = {}) {
  const address = new URL(location.pathname, location.href);
  address.search = new URLSearchParams(query);
  if (address.href !== location.href || !address.search) history.pushState(null, "", address);
}

const openSample = (number) =>
  attempt(async () => ({
    reading: new Reading(await server.sampleArticle(number), `sample ${number}`, "sample"),
    query: { sample: number },
  }));

const openTyped = (typed) =>
  attempt(async () => {
    const reading = new Reading(await server.typedArticle(typed), "text", "given");
    if (!reading.url) return { reading };
    reading.id = typed.trim();
    return { reading, query: { url: reading.id } };
  });

const openFile = (file) =>
  attempt(async () => {
    if (!/\.json$/i.test(file.name)) return { reading: new Reading(await server.fileArticle(file), file.name, "given") };
    if (file.size > settings.maxBytes) throw new Error(settings.tooLarge);
    return { reading: parseSaved(await file.text()) };
  });

function followLink() {
  const query = new URLSearchParams(location.search);
  opening = null;
  open(null);
  if (query.has("sample")) openSample(query.get("sample"));
  else if (query.has("url")) openTyped((byId("source").value = query.get("url")));
}

function drawProgress() {
  const { models } = state;
  redraw(
    byId("start-progress"),
    opening && progress("Opening the article…"),
    models.state === "loading" && progress(models.message),
    models.state === "failed" && html("p", { class: "problem" }, models.message),
  );
}

const teaser = ({ section, title, lead }, n) =>
  html(
    "li",
    {},
    html("p", { class: "section" }, section),
    button({ "data-sample": n + 1, onclick: () => openSample(n + 1) }, title),
    html("p", { class: "lead" }, lead),
  );

function acceptDrops() {
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  const showTarget = (shown) => document.body.classList.toggle("dropping", shown);
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    showTarget(true);
  });
  document.addEventListener("dragleave", () => showTarget(false));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    showTarget(false);
    (isAdding() ? addFile : openFile)(event.dataTransfer.files[0]);
  });
}

export function setUpStart() {
  const [form, source, file] = ["source-form", "source", "file"].map(byId);
  redraw(byId("samples"), settings.samples.map(teaser));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    openTyped(source.value);
  });
  submitOnEnter(source);
  whenFileChosen(byId("choose-file"), file, openFile);
  byId("new-article").addEventListener("click", () => {
    goTo();
    open(null);
    source.focus();
    source.select();
  });
  acceptDrops();
  addEventListener("popstate", followLink);
  onChange(drawProgress);
  followLink();
}
