// The page's clicks, keys and pastes. The server draws everything and decides everything.

import { enqueue, runNow, seeTo } from "./jobs.js";
import { browse } from "./browsing.js";
import { fieldsOf, fieldsToWrite, formDialog, openForm } from "./forms.js";
import { follow, home, visit } from "./following.js";
import { ask, toast } from "./telling.js";

const isTyping = element => element.matches("textarea, select, input:not([type=radio]):not([type=checkbox])");

function jobOf(element, fields) {
  return { action: element.dataset.do, name: element.dataset.name, fields };
}

async function press(button) {
  const fields = JSON.parse(button.dataset.fields || "{}");
  if (button.dataset.text) {
    const remarks = JSON.parse(button.dataset.remarks || "[]");
    const urgent = remarks.filter(({ severity }) => severity === "urgent");
    const reminders = remarks.filter(remark => !urgent.includes(remark));
    if (urgent.length && !await ask("现在就发吗？", urgent)) return;
    if (!await copyTextOf(button) || !button.dataset.do) return;
    if (button.dataset.opens) open(button.dataset.opens, "_blank", "noreferrer");
    toast(button.dataset.says, "copied", reminders);
    enqueue({ ...jobOf(button, fields), says: button.dataset.says, reminders });
  } else if (button.dataset.do) {
    enqueue({ ...jobOf(button, fields), form: button.closest("dialog") && formDialog.dataset.address });
  } else {
    runNow(button.dataset.now, fields);
  }
}

// A link on an output sheet leads to another's tab, or to the form of the row that it names.
function followLink({ page, cell }) {
  if (document.getElementById(`tab-${page}`)) visit(`${home}sheet/${page}`, Number(/\d+/.exec(cell)));
  else if (cell) openForm(`${page}?cell=${cell.split(":")[0]}`);
  else visit(`${home}records/${page}`);
}

document.addEventListener("click", event => {
  const target = event.target.closest("button, a, summary");
  const opener = event.target.closest("[data-form]");
  const menu = document.querySelector(".menu[open]");
  if (menu && target !== menu.firstElementChild) menu.open = false;
  if (opener) return event.detail > 1 || openForm(opener.dataset.form);
  if (!target) return;
  const data = target.dataset;
  if ("close" in data) target.closest("dialog").close();
  else if (data.waiting) seeTo(target);
  else if (data.browse) browse(target);
  else if (data.text || data.do || data.now) press(target);
  else if (target.matches("a") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    const withinGame = home !== document.body.dataset.root && target.pathname.startsWith(home);
    if (withinGame || "bookmark" in data) event.preventDefault();
    if (data.page) followLink(data);
    else if ("bookmark" in data) toast("请按住它，拖到浏览器的书签栏。");
    else if (withinGame) visit(target.href);
  }
});

// The second half of a double click, or a key held down, would press whatever has just taken the button's place.
document.addEventListener("click", event => {
  if (event.detail > 1 && event.target.closest("button")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);
document.addEventListener("keydown", event => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
}, true);

document.addEventListener("submit", event => {
  event.preventDefault();
  const form = event.target;
  if (form.dataset.now) runNow(form.dataset.now, fieldsOf(form), form);
  else enqueue({ ...jobOf(form, fieldsToWrite(form)), form: formDialog.dataset.address });
});

document.addEventListener("keydown", event => {
  if (event.key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
  const chord = event.ctrlKey || event.metaKey || event.altKey;
  if (chord || isTyping(event.target) || document.querySelector("dialog[open]") || !/^\d$/.test(event.key)) return;
  event.preventDefault();
  document.querySelector(`[aria-keyshortcuts="${event.key}"]`)?.click();
});

// In a field or a dialog, Ctrl+Z is the browser's own.
document.addEventListener("keydown", event => {
  const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
  if (!isUndo || event.repeat || isTyping(event.target) || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  document.getElementById("do-undo")?.click();
});

document.addEventListener("paste", event => {
  const bar = document.querySelector(".bar");
  const form = document.querySelector("dialog[open] [data-takes-paste]");
  const copied = { html: event.clipboardData.getData("text/html"), text: event.clipboardData.getData("text/plain") };
  const intoField = isTyping(event.target) && !(form && copied.text.trim().includes("\n"));
  if (!bar || intoField || (document.querySelector("dialog[open]") && !form)) return;
  event.preventDefault();
  if (!copied.html && !copied.text.trim()) return toast("剪贴板里没有文字。请先在论坛页面全选、复制。", "refused");
  const options = form ? fieldsOf(form) : { round: bar.dataset.round };
  enqueue({ action: "import", name: "导入复制的帖子", fields: { ...options, ...copied }, form: form && "import" });
});

// The newest things that the scripts need. An older browser, or a script that failed, leaves the notice standing.
if (Element.prototype.replaceChildren && window.HTMLDialogElement) {
  document.getElementById("too-old").remove();
  follow();
  if (location.hash === "#login") openForm("login");
}
