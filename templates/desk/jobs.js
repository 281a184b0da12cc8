// Sending actions, one at a time and in order. Those that wait for the file are kept across a reload.
// A job's ticket lets the server know one that it has already done.

import { closeForm, draftOf, formDialog, forgetDraft, openForm, showProblem } from "./forms.js";
import { boardTime, home, redraw, setCopied } from "./following.js";
import { ask, element, toast } from "./telling.js";

const STORE = `jobs ${home}`;
const GREETING = "greeting"; // a message for the page that is about to be shown
const LARGEST_BODY = 19_000_000; // bytes; the server hangs up on more
const banner = document.getElementById("waiting");
const queue = JSON.parse(sessionStorage.getItem(STORE) || "[]");
let draining = false;
let waiting = queue.length > 0;
let runningNow = false;

export async function post(address, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  if (new Blob(Object.values(fields)).size > LARGEST_BODY) return { state: "refused", message: "内容太多了。请一页一页地复制。" };
  try {
    return await (await fetch(new URL(address, location.origin + home), { method: "POST", body })).json();
  } catch (unreachable) {
    return { state: "refused", message: "看板已经退出，这一步没有完成。请先把填的内容复制出来，再重新打开看板。" };
  }
}

// For what does not write the workbook, and so never waits.
export async function runNow(address, fields, form = null) {
  if (runningNow) return;
  runningNow = true;
  document.body.classList.add("busy");
  const reply = await post(address, fields);
  if (reply.go) {
    sessionStorage.setItem(GREETING, reply.message);
    return location.assign(reply.go);
  }
  runningNow = false;
  document.body.classList.remove("busy");
  if (reply.state === "refused" && form?.querySelector(".problem")) showProblem(form, reply);
  else toast(reply.message, reply.state);
}

export function enqueue(job) {
  const identity = ({ action, subject, fields }) => JSON.stringify([action, subject ?? { ...fields, answer: "", at: "" }]);
  if (!queue.some(other => identity(other) === identity(job))) queue.push({ ...job, fields: { ...job.fields, at: boardTime() }, ticket: crypto.randomUUID() });
  store();
  drain();
}

// A form that is being filled in is not interrupted by an older job's question.
export function resume() {
  if (queue.length && !document.querySelector("dialog[open]")) drain();
}

async function drain() {
  if (draining) return;
  draining = true;
  try {
    while (queue.length && await attempt(queue[0]));
  } finally {
    draining = false;
    document.body.classList.remove("busy");
    store();
  }
}

// Gives whether the next job may follow at once.
async function attempt(job) {
  document.body.classList.toggle("busy", !waiting);
  const reply = await post(`do/${job.action}`, { ...job.fields, ticket: job.ticket });
  document.body.classList.remove("busy");
  waiting = reply.state === "waiting";
  if (waiting) {
    queue.forEach(putAside);
    return false;
  }
  store();
  if (reply.state === "question" && await ask(reply.message, reply.remarks)) {
    job.fields.answer = reply.answer;
    return true;
  }
  drop(job);
  if (reply.state === "done") {
    putAside(job);
    await redraw().catch(console.warn);
    if (!job.says) toast(reply.message, "done", reply.remarks, followUp(job, reply));
    else if (!queue.some(later => later.says)) toast(job.says, "copied", job.reminders, followUp(job, reply));
    return true;
  }
  await giveBack(job, reply.state === "refused" ? reply : null);
  await redraw().catch(console.warn);
  return !formDialog.open;
}

// What was typed now lives in the job, and the form is free for the next entry.
function putAside(job) {
  if (!job.form || job.aside) return;
  job.aside = draftOf(job.form) || {};
  forgetDraft(job.form);
  closeForm(job.form);
}

async function giveBack(job, refusal) {
  if (job.form && job.aside) await openForm(job.form, job.aside);
  const form = job.form && formDialog.open && formDialog.querySelector("form");
  if (refusal && form) showProblem(form, refusal);
  else if (refusal) toast(refusal.message, "refused", refusal.remarks);
}

function drop(job) {
  if (queue.includes(job)) queue.splice(queue.indexOf(job), 1);
  store();
}

function followUp(job, reply) {
  if (reply.sheet) return Object.assign(element("a", "看每一帖的去向"), { href: `${home}sheet/${reply.sheet}` });
  if (job.action !== "sent" && job.action !== "export" || job.fields.undo) return null;
  const button = element("button", job.action === "sent" ? "改回未发" : "打开所在文件夹");
  const undoing = { do: "sent", name: "改回未发", fields: JSON.stringify({ id: job.fields.id, undo: "1" }) };
  Object.assign(button.dataset, job.action === "sent" ? undoing : { now: "show/folder" });
  return button;
}

function store() {
  try {
    sessionStorage.setItem(STORE, JSON.stringify(queue));
  } catch (tooLarge) {
    sessionStorage.removeItem(STORE); // the warning on leaving has to do
  }
  waiting &&= queue.length > 0;
  banner.hidden = !waiting;
  setCopied(waiting ? queue.map(job => job.subject).filter(Boolean) : []);
  const tickets = queue.map(job => job.ticket).join();
  if (banner.dataset.tickets !== tickets) banner.querySelector("ul").replaceChildren(...queue.map(listed));
  banner.dataset.tickets = tickets;
}

function listed(job) {
  const typed = Object.entries(job.fields).filter(([name, text]) => name.startsWith("cell:") && text);
  const item = element("li", `${job.name} ${typed.slice(0, 3).map(([, text]) => text.slice(0, 12)).join(" · ")} `);
  const cancel = element("button", job.form ? "拿回来改" : "不做了", "plain");
  cancel.addEventListener("click", () => {
    drop(job);
    giveBack(job, null);
  });
  item.append(cancel);
  return item;
}

addEventListener("beforeunload", event => queue.length && event.preventDefault());
addEventListener("pageshow", () => {
  runningNow = false;
  document.body.classList.remove("busy");
});
store();
toast(sessionStorage.getItem(GREETING) || "");
sessionStorage.removeItem(GREETING);
