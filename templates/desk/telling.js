// A message that passes, and a question that waits for its answer. Both are only ever set as text.

const box = document.getElementById("toast");
const dialog = document.getElementById("question");
let fading = 0;

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Safari sends the Enter that confirms pinyin after the composition has ended.
export const isComposing = event => event.isComposing || event.keyCode === 229;

// A refusal, or a message with remarks, stays until it is dismissed or replaced. So does the one that says who is to get
// what is on the clipboard, since the page has by then moved on to the next addressee.
export function toast(message, state = "done", remarks = [], extra = null) {
  const lines = remarks.map(({ text }) => element("p", text, "note"));
  box.firstElementChild.replaceChildren(element("p", message), ...lines, extra || "");
  box.className = state;
  box.hidden = !message;
  clearTimeout(fading);
  if (state === "done" && !remarks.length) fading = setTimeout(() => { box.hidden = true; }, 5000 + 120 * message.length);
}

box.lastElementChild.addEventListener("click", () => { box.hidden = true; });

export function ask(title, remarks) {
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector(".body").replaceChildren(...remarks.flatMap(({ text, severity, quoted }) => [element("p", text, severity), quoted ? element("pre", quoted) : ""]));
  dialog.returnValue = "no";
  dialog.showModal();
  dialog.scrollTop = 0; // the focus would bring a long question up in its middle
  return new Promise(answer => { dialog.onclose = () => answer(dialog.returnValue === "yes"); });
}

dialog.addEventListener("click", event => event.target.value && dialog.close(event.target.value));
