// Saving a reading. The files are made in the browser; the server only lends the empty page for the HTML one.

import { report } from "fivews/actions.js";
import { byId, html } from "fivews/dom.js";
import { toMarkdown } from "fivews/markdown.js";
import { toSaved } from "fivews/saved.js";
import { exportShell } from "fivews/server.js";
import { state } from "fivews/state.js";

async function toHtml(reading) {
  const json = JSON.stringify({ saved: toSaved(reading) });
  // Inside a script element "<" could end it; "{{" and "${" would wake a site generator that the file passes through.
  const inert = json.replace(/<|(?<=[{$])\{|(?<=\{)%/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  return (await exportShell()).replace('id="settings">{}', () => `id="settings">${inert}`);
}

const FORMATS = {
  html: { extension: "html", type: "text/html", write: toHtml },
  markdown: { extension: "md", type: "text/markdown", write: toMarkdown },
  json: { extension: "json", type: "application/json", write: (reading) => JSON.stringify(toSaved(reading), null, 1) },
};

async function save({ extension, type, write }) {
  const { reading } = state;
  byId("export-menu").hidePopover();
  try {
    const href = URL.createObjectURL(new Blob([await write(reading)], { type }));
    const name = reading.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "reading";
    html("a", { href, download: `${name}.${extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000); // the download reads it after the click returns
  } catch (error) {
    report(error);
  }
}

export function setUpExport() {
  for (const choice of byId("export-menu").children) {
    choice.addEventListener("click", () => save(FORMATS[choice.dataset.export]));
  }
}
