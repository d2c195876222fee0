// Wires the views to the state, for the live page and for an exported reading alike.

import { open } from "fivews/actions.js";
import { setUpAdding } from "fivews/adding.js";
import { setUpArticle } from "fivews/article.js";
import { byId } from "fivews/dom.js";
import { setUpExport } from "fivews/export.js";
import { watchModels } from "fivews/models.js";
import { setUpPlot } from "fivews/plot.js";
import { setUpPresenter } from "fivews/presenter.js";
import { setUpQuestions } from "fivews/questions.js";
import { fromSaved } from "fivews/saved.js";
import { setUpSelection } from "fivews/selection.js";
import { isLive, settings } from "fivews/settings.js";
import { setUpStart } from "fivews/start.js";
import { onChange, state } from "fivews/state.js";

function drawLayout() {
  const { reading, presenting } = state;
  byId("start").hidden = Boolean(reading);
  byId("reading").hidden = byId("tools").hidden = !reading;
  document.title = reading?.title ? `${reading.title} · fivews` : "fivews";
  const modes = { reading, presenting, comparing: reading?.comparing, exported: !isLive };
  for (const [name, isOn] of Object.entries(modes)) document.documentElement.classList.toggle(name, Boolean(isOn));
}

// Views draw in this order. Those that scroll come last, when everything else has its size.
onChange(drawLayout);
setUpPresenter();
setUpPlot();
setUpQuestions();
setUpArticle();

if (isLive) {
  setUpSelection();
  setUpAdding();
  setUpExport();
  setUpStart();
  watchModels();
} else {
  open(fromSaved(settings.saved));
}
