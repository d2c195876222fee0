// The page's one state. Actions change it and call `changed`; each view listens and draws itself from it.

export const state = {
  reading: null, // none on the start screen
  models: { state: "ready", message: "" },
  presenting: false,
  showTrace: false,
  showRejected: false,
};

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

/** `reveal` asks the views to scroll to the selected question, and `revealVote` to its chosen vote. */
export function changed({ reveal = false, revealVote = false } = {}) {
  for (const listener of listeners) listener({ reveal, revealVote });
}

export function update(changes) {
  Object.assign(state, changes);
  changed();
}
