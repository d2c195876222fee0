// A reading as Markdown, with everything escaped that a renderer or a site generator would act on.

import { DISCLOSURE, KIND_NAMES, NO_ANSWER } from "fivews/reading.js";

const GROUP_NOTES = { suggested: "", own: " (your question)", baseline: " (SQuAD-style baseline)" };

const escaped = (text) => text.replace(/[\\`*_{}[\]<>#|~$&]|^[-+=]/gm, "\\$&");
const oneLine = (text) => escaped(text.replace(/\s+/g, " "));

function section({ question: { question, answer }, group }) {
  const body = answer.kind === "none" ? NO_ANSWER : `${KIND_NAMES[answer.kind]}:\n\n${escaped(answer.text).replace(/^/gm, "> ")}`;
  return `## ${oneLine(question)}${GROUP_NOTES[group]}\n\n${body}`;
}

export function toMarkdown({ title, url, listed }) {
  const source = url && `Source: <${url.replace(/[{}`]/g, encodeURIComponent)}>`;
  const parts = [`# ${oneLine(title || "Questions")}`, source, `*${DISCLOSURE}*`, ...listed.map(section)];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
