// Follows the models' loading until they are ready or have failed.

import { modelStatus } from "fivews/server.js";
import { state, update } from "fivews/state.js";

const POLL_MILLISECONDS = 1000;

export async function watchModels() {
  const models = await modelStatus().catch((error) => ({ state: "failed", message: error.message }));
  if (models.message !== state.models.message) update({ models });
  if (models.state === "loading") setTimeout(watchModels, POLL_MILLISECONDS);
}
