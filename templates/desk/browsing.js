// The dialog that chooses a file or a folder, and puts its path in a field.

import { parsed } from "./following.js";
import { isComposing } from "./telling.js";

const dialog = document.getElementById("browser");
let wanted, field;

export function browse(button) {
  wanted = button.dataset.browse;
  field = document.getElementById(button.dataset.into);
  enter(field.value.startsWith("http") ? button.dataset.near : field.value || button.dataset.near);
}

async function enter(near) {
  const response = await fetch(`${document.body.dataset.root}browse?${new URLSearchParams({ for: wanted, near })}`);
  dialog.replaceChildren(...parsed(await response.text()).body.childNodes);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".listing button, footer :last-child").focus();
}

dialog.addEventListener("click", event => {
  const { enter: folder, choose } = event.target.closest("button")?.dataset || {};
  if (folder) enter(folder);
  if (!choose) return;
  dialog.close();
  field.value = choose;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  if (field.type === "hidden") field.form.requestSubmit();
});

dialog.addEventListener("keydown", event => {
  if (event.key === "Enter" && !isComposing(event) && event.target.matches("input")) enter(event.target.value);
});
