// What the server put in the document or, in an exported file, the reading that it holds.

import { byId } from "fivews/dom.js";

export const settings = JSON.parse(byId("settings").textContent);

/** Whether there is a server to call. */
export const isLive = !settings.saved;
