// The dialog that holds a form. What is typed in it is kept, as a draft, until it has been written.

import { boardTime, home, parsed } from "./following.js";
import { attachPicker } from "./picker.js";
import { isComposing, toast } from "./telling.js";

export const formDialog = document.getElementById("form");

const OPEN = `open form ${home}`;
const draftKey = address => `draft ${home}${address}`;
const controlsOf = form => [...form.querySelectorAll("[name]:not([type=hidden])")];
let asServed = {};

export function fieldsOf(form) {
  return Object.fromEntries(new FormData(form));
}

// Of a row that exists, only the cells that were changed, so that it undoes no other change that is waiting.
export function fieldsToWrite(form) {
  const fields = fieldsOf(form);
  const untouched = (name, value) => fields.mark && name.startsWith("cell:") && value === asServed[name];
  return Object.fromEntries(Object.entries(fields).filter(([name, value]) => !untouched(name, value)));
}

export async function openForm(address, typed = null) {
  const response = await fetch(`${home}form/${address}`).catch(() => null);
  if (!response) return toast("看板已经退出。请重新打开它。", "refused");
  const served = parsed(await response.text());
  const refusal = served.getElementById("refusal");
  if (refusal) return toast(refusal.textContent, "refused", Object.values(typed || {}).map(text => ({ text })));
  formDialog.replaceChildren(...served.body.childNodes);
  formDialog.dataset.address = address;
  const form = formDialog.querySelector("form");
  if (!form?.hasAttribute("data-secret")) sessionStorage.setItem(OPEN, address);
  if (form) prepare(form, typed || draftOf(address));
  if (!formDialog.open) formDialog.showModal();
  const first = formDialog.querySelector("[autofocus]") || (form ? controlsOf(form)[0] : formDialog.querySelector(".strong") || formDialog.querySelector("button"));
  first.focus();
  if (first.autofocus) first.select?.();
}

function prepare(form, typed) {
  asServed = fieldsOf(form);
  for (const control of typed ? controlsOf(form) : []) {
    if (!(control.name in typed)) continue;
    if (control.matches("[type=radio], [type=checkbox]")) control.checked = control.value === typed[control.name];
    else control.value = typed[control.name];
  }
  if (typed?.replaces) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "replaces", value: typed.replaces }));
  if (typed) keepDraft(form);
  form.querySelector(".restored")?.toggleAttribute("hidden", !Object.keys(draftOf(formDialog.dataset.address) || {}).length);
  const names = JSON.parse(form.dataset.names || "[]");
  for (const input of form.querySelectorAll("[data-picks]")) attachPicker(input, names, () => focusAfter(input));
  form.querySelectorAll("[data-measured]").forEach(measure);
}

function keepDraft(form) {
  if ("secret" in form.dataset) return;
  const changed = Object.entries(fieldsOf(form)).filter(([name, value]) => value !== asServed[name]);
  sessionStorage.setItem(draftKey(formDialog.dataset.address), JSON.stringify(Object.fromEntries(changed)));
}

// Only what differs from the form as it was served, so that it never undoes a change made in the spreadsheet.
function draftOf(address) {
  return JSON.parse(sessionStorage.getItem(draftKey(address)));
}

export function forgetDraft(address) {
  sessionStorage.removeItem(draftKey(address));
}

export function closeForm(address) {
  if (formDialog.dataset.address === address) formDialog.close();
}

export function showProblem(form, { message, field }) {
  form.querySelector(".problem").textContent = message;
  const control = controlsOf(form).find(each => each.name === field);
  control?.setAttribute("aria-invalid", "true");
  control?.focus();
}

function focusAfter(control) {
  const controls = controlsOf(control.form);
  (controls[controls.indexOf(control) + 1] || control.form.querySelector("[type=submit]")).focus();
}

async function measure(area) {
  const words = area.value, fields = fieldsOf(area.form);
  const author = fields["cell:出帖人"] || fields["cell:马甲"] || "";
  const body = new URLSearchParams({ sheet: fields.sheet, heading: area.name.replace("cell:", ""), words, author });
  const reply = words.trim() && await fetch(`${home}measure`, { method: "POST", body }).then(r => r.json(), () => "");
  const shown = reply.state === "done" ? parsed(reply.message).body.childNodes : [];
  if (area.value === words) area.nextElementSibling.replaceChildren(...shown);
}

let measuring = 0;
formDialog.addEventListener("input", ({ target }) => {
  if (!target.form) return;
  target.removeAttribute("aria-invalid");
  keepDraft(target.form);
  const host = target.form.querySelector(`[data-host-of="${target.name}"]`);
  if (host) host.textContent = /^https?:\/\/([^/?#\s]+)/i.exec(target.value.trim())?.[1] || "上面这个论坛";
  clearTimeout(measuring);
  measuring = setTimeout(() => formDialog.querySelectorAll("[data-measured]").forEach(measure), 200);
});

formDialog.addEventListener("click", ({ target }) => {
  if ("afresh" in target.dataset) {
    forgetDraft(formDialog.dataset.address);
    openForm(formDialog.dataset.address);
  } else if (target.dataset.clock) {
    const input = document.getElementById(target.dataset.clock);
    input.value = boardTime();
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

// Enter moves on to the next field, so that half a row is not written by habit. Ctrl+Enter writes it.
formDialog.addEventListener("keydown", event => {
  const control = event.target;
  if (event.key !== "Enter" || isComposing(event) || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    formDialog.querySelector("form")?.requestSubmit();
  } else if (control.matches("input")) {
    event.preventDefault();
    focusAfter(control);
  }
});

formDialog.addEventListener("close", () => formDialog.open || sessionStorage.removeItem(OPEN));
if (sessionStorage.getItem(OPEN)) openForm(sessionStorage.getItem(OPEN));
