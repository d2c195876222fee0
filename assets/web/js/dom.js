// Building the page. Strings only ever become text nodes or attribute values, never markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, ...children);

const isGiven = (value) => value !== false && value !== null && value !== undefined;
const nodes = (children) => children.flat(Infinity).filter((child) => isGiven(child) && child !== "");

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isGiven(value)) element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

/** Replace the children. Keyboard focus passes to the new element with the same data-key. */
export function redraw(container, ...children) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren(...nodes(children));
  if (key) container.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

export const progress = (message) => html("p", { class: "progress" }, message);

/** Enter sends the box's form, and Shift+Enter starts a new line. */
export function submitOnEnter(textarea) {
  textarea.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    textarea.form.requestSubmit();
  });
}

export function whenFileChosen(opener, input, use) {
  opener.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    if (input.files.length) use(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  });
}

/** For screen readers. */
export function announce(message) {
  byId("announcer").textContent = message;
}
