// What an action shows and asks while it waits on the board. Closing a question without an answer stops the action.

import { element } from "./telling.js";

const banner = document.getElementById("progress");
const dialog = document.getElementById("prompt");
const field = dialog.querySelector("input");
const send = (address, fields) => fetch(document.body.dataset.home + address, { method: "POST", body: new URLSearchParams(fields) });
let shown = "";

export function attend({ progress, asking, stoppable }) {
  banner.hidden = !progress;
  banner.firstElementChild.textContent = progress;
  banner.lastElementChild.hidden = !stoppable;
  if (!asking) return dialog.close();
  if (asking.id === shown) return;
  shown = asking.id;
  dialog.querySelector("p").textContent = asking.text;
  Object.assign(dialog.querySelector("img"), { hidden: !asking.picture }, asking.picture && { src: asking.picture });
  Object.assign(field, { hidden: asking.choices.length > 0, value: "" });
  const buttons = (field.hidden ? asking.choices : ["确定"]).map(text => element("button", text, field.hidden ? "" : "primary"));
  dialog.querySelector("span").replaceChildren(...buttons);
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  field.focus();
}

dialog.addEventListener("submit", event => {
  event.preventDefault();
  event.stopPropagation();
  dialog.close(field.hidden ? event.submitter.textContent : field.value);
});
dialog.addEventListener("close", () => send("answer", { id: shown, typed: dialog.returnValue }));
banner.lastElementChild.addEventListener("click", () => send("stop", {}));
