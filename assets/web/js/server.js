// Every request that the page makes. Each fails with an Error whose message is for the reader.

import { settings } from "fivews/settings.js";

async function request(path, options) {
  const response = await fetch(`page/${path}`, options).catch(() => {
    throw new Error("The fivews server can’t be reached: check that it is running, then try again.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with status ${response.status}: try again in a minute.`);
}

const get = async (path) => (await request(path)).json();

async function post(path, body) {
  if (body.size > settings.maxBytes) throw new Error(settings.tooLarge);
  return (await request(path, { method: "POST", body })).json();
}

const postJson = (path, value) => post(path, new Blob([JSON.stringify(value)], { type: "application/json" }));

export const modelStatus = () => get("status");
export const exportShell = async () => (await request("export")).text();

export const sampleArticle = (number) => get(`sample?${new URLSearchParams({ number })}`);
export const typedArticle = (typed) => postJson("article", { typed });
export const fileArticle = (file) => post(`file?${new URLSearchParams({ name: file.name })}`, file);

export const suggest = ({ title, text }, focus) => postJson("suggest", { title, text, focus });
export const baseline = ({ title, text }) => postJson("baseline", { title, text });
export const ask = ({ title, text }, question) => postJson("ask", { title, text, question });
export const votes = (articles, question) =>
  postJson("votes", { articles: articles.map(({ title, text }) => ({ title, text })), question });
export const about = ({ title, text }, span) => postJson("about", { title, text, span });
