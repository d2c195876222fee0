// Selecting words in the article, by pointer or by keyboard, to get a question about them.

import { askAbout } from "fivews/actions.js";
import { announce, byId } from "fivews/dom.js";
import { CodePoints } from "fivews/reading.js";
import { state } from "fivews/state.js";

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
const GAP = 10;

const selectedRange = () => (getSelection().rangeCount ? getSelection().getRangeAt(0) : null);

/** The selection's span in the article's text, without the space around it; null if it holds none of the text. */
function selectedSpan() {
  const range = selectedRange();
  if (!range || range.collapsed || !state.reading || state.reading.shown !== state.reading) return null;
  const touched = [...byId("text").children].filter((paragraph) => range.intersectsNode(paragraph));
  if (!touched.length) return null;
  const start = offsetIn(touched[0], range.startContainer, range.startOffset);
  const text = state.reading.body.slice([start, offsetIn(touched.at(-1), range.endContainer, range.endOffset)]);
  const first = start + text.length - text.trimStart().length;
  return text.trim() ? [first, first + new CodePoints(text.trim()).length] : null;
}

/** A point outside the paragraph counts as its nearer end. */
function offsetIn(paragraph, node, offset) {
  const before = new Range();
  before.selectNodeContents(paragraph);
  const side = before.comparePoint(node, offset);
  if (side === 0) before.setEnd(node, offset);
  return Number(paragraph.dataset.start) + (side < 0 ? 0 : new CodePoints(before.toString()).length);
}

function placeOffer() {
  const offer = byId("ask-about");
  offer.hidden = !selectedSpan();
  if (offer.hidden) return;
  const [column, box] = [offer.parentElement, selectedRange()].map((item) => item.getBoundingClientRect());
  const centred = box.left + box.width / 2 - column.left - offer.offsetWidth / 2;
  offer.style.left = `${Math.max(0, Math.min(centred, column.width - offer.offsetWidth))}px`;
  const lowest = byId("article").getBoundingClientRect().bottom - offer.offsetHeight - GAP;
  offer.style.top = `${Math.min(box.bottom + GAP, lowest) - column.top}px`; // below: phones put their own menu above
}

function askAboutSelection() {
  const span = selectedSpan();
  if (!span) return;
  getSelection().removeAllRanges();
  askAbout(span);
}

/** The DOM point at a UTF-16 offset of a paragraph, which marks may have split into several nodes. */
function pointAt(paragraph, offset) {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (walker.nextNode().length < offset) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}

function selectSentence(by) {
  const sentences = [...byId("text").children].flatMap((paragraph) =>
    [...SENTENCES.segment(paragraph.textContent)].map(({ index, segment }) => {
      const start = Number(paragraph.dataset.start) + new CodePoints(paragraph.textContent.slice(0, index)).length;
      return { paragraph, index, start, text: segment.trimEnd() };
    }),
  );
  const span = selectedSpan();
  const next = span ? sentences[sentences.findLastIndex(({ start }) => start <= span[0]) + by] : sentences[0];
  if (!next) return;
  const { paragraph, index, text } = next;
  paragraph.scrollIntoView({ block: "nearest", behavior: "instant" });
  getSelection().setBaseAndExtent(...pointAt(paragraph, index), ...pointAt(paragraph, index + text.length));
  announce(text);
}

export function setUpSelection() {
  document.addEventListener("selectionchange", placeOffer);
  byId("ask-about").addEventListener("mousedown", (event) => event.preventDefault()); // or the press would deselect
  byId("ask-about").addEventListener("click", askAboutSelection);
  byId("article").addEventListener("keydown", (event) => {
    if (event.target !== byId("article") || event.shiftKey || event.altKey || event.metaKey || event.ctrlKey) return;
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === "Enter") askAboutSelection();
    else if (by && !state.presenting) {
      event.preventDefault();
      selectSentence(by);
    }
  });
}
