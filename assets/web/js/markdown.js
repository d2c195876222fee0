// A reading as Markdown, with everything escaped that a renderer or a site generator would act on.

import { caveats, DISCLOSURE, KIND_NAMES, NO_ANSWER, SIDE_NAMES, tallyInWords } from "fivews/reading.js";

const GROUP_NOTES = { suggested: "", own: " (your question)", baseline: " (SQuAD-style baseline)" };

const escaped = (text) => text.replace(/[\\`*_{}[\]<>#|~$&]|^[-+=]/gm, "\\$&");
const oneLine = (text) => escaped(text.replace(/\s+/g, " "));
const quoted = (text) => escaped(text).replace(/^/gm, "> ");
const link = (url) => `<${url.replace(/[{}`]/g, encodeURIComponent)}>`;

const answerParts = ({ kind, text }) => (kind === "none" ? [NO_ANSWER] : [`${KIND_NAMES[kind]}:`, quoted(text)]);

function tallyParts(question, reading) {
  const quotation = (vote) => quoted([vote.text, reading.credit(vote)].filter(Boolean).join(" — "));
  const groups = Object.entries(SIDE_NAMES).map(([side, name]) => {
    const votes = question.votes.filter(({ vote }) => vote === side);
    return votes.length ? [`### ${name}`, ...votes.map(quotation)] : [];
  });
  return [`${tallyInWords(question)} ${caveats(question)}`.trim(), ...groups.flat()];
}

export function toMarkdown(reading) {
  const { title, url, listed, added } = reading;
  const section = ({ question, group }) => [
    `## ${oneLine(question.question)}${GROUP_NOTES[group]}`,
    ...(question.votes ? tallyParts(question, reading) : answerParts(question.answer)),
  ];
  const alsoCounted = ({ url }, n) => `Also counted: ${oneLine(reading.nameOf(n + 1))} ${url && link(url)}`.trim();
  const head = [`# ${oneLine(title || "Questions")}`, url && `Source: ${link(url)}`, ...added.map(alsoCounted), `*${DISCLOSURE}*`];
  return `${[...head, ...listed.flatMap(section)].filter(Boolean).join("\n\n")}\n`;
}
