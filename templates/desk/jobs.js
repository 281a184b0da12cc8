// Sending actions, one at a time and in order. A job's ticket lets the server know one that it has already done.
// One that must wait for the file is the server's to keep, and to show.

import { closeForm, formDialog, forgetDraft, openForm, showProblem } from "./forms.js";
import { boardTime, home, randomId, redraw } from "./following.js";
import { ask, element, toast } from "./telling.js";

const GREETING = "greeting"; // a message for the page that is about to be shown
const LARGEST_BODY = 19_000_000; // bytes; the server hangs up on more
const queue = [];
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
  form?.querySelector(".problem")?.replaceChildren();
  document.body.classList.add("busy");
  const reply = await post(address, fields);
  if (reply.go) {
    sessionStorage.setItem(GREETING, reply.message);
    return location.assign(reply.go);
  }
  runningNow = false;
  document.body.classList.remove("busy");
  if (reply.state === "question") return await ask(reply.message, reply.remarks) && runNow(address, { ...fields, answer: reply.answer }, form);
  if (reply.state === "refused" && form?.querySelector(".problem")) showProblem(form, reply);
  else toast(reply.message, reply.state);
}

export async function enqueue(job) {
  const identity = ({ action, fields }) => JSON.stringify([action, fields]);
  if (queue.some(other => identity(other) === identity(job))) return;
  if (queue.push({ at: boardTime(), ...job, ticket: randomId() }) > 1) return;
  for (; queue.length; queue.shift()) await attempt(queue[0]).catch(console.warn);
}

async function attempt(job, answer = "") {
  const envelope = { ticket: job.ticket, at: job.at, answer, "job-title": job.name, "job-form": job.form || "" };
  document.body.classList.add("busy");
  const reply = await post(`do/${job.action}`, { ...job.fields, ...envelope });
  document.body.classList.remove("busy");
  if (reply.state === "question" && await ask(reply.message, reply.remarks)) return attempt(job, reply.answer);
  const form = formDialog.open && formDialog.dataset.address === job.form && formDialog.querySelector("form");
  if (reply.state === "refused") {
    if (form) showProblem(form, reply);
    else toast(reply.message, "refused", reply.remarks);
  } else if (reply.state !== "question" && job.form && !job.retried) {
    forgetDraft(job.form);
    closeForm(job.form);
  }
  await redraw().catch(console.warn);
  if (reply.state !== "done") return;
  if (!job.says) toast(reply.message, "done", reply.remarks, followUp(job, reply));
  else if (!queue.slice(1).some(later => later.says)) toast(job.says, "copied", job.reminders, followUp(job, reply));
}

// The buttons beside a job that waits on disk. It stays there until another has taken its place.
export async function seeTo(button) {
  const job = JSON.parse(button.closest("[data-job]").dataset.job), what = button.dataset.waiting;
  const fields = { ...job.fields, replaces: job.ticket };
  if (what === "retry") return enqueue({ ...job, fields, retried: true });
  if (what === "discard" && !await ask("这一条不做了？", [{ text: button.closest("li").firstElementChild.innerText }])) return;
  const reply = await post(`waiting/${what}`, { ticket: job.ticket });
  if (reply.state === "refused") toast(reply.message, "refused");
  else if (what === "amend") await openForm(job.form, fields);
  await redraw();
}

function followUp(job, reply) {
  if (reply.sheet) return Object.assign(element("a", "看每一帖的去向"), { href: `${home}sheet/${reply.sheet}` });
  if (!["sent", "export", "calendar"].includes(job.action) || job.fields.undo) return null;
  const button = element("button", job.action === "sent" ? "改回未发" : "打开所在文件夹");
  const undoing = { do: "sent", name: "改回未发", fields: JSON.stringify({ id: job.fields.id, undo: "1" }) };
  Object.assign(button.dataset, job.action === "sent" ? undoing : { now: "show/folder" });
  return button;
}

addEventListener("beforeunload", event => {
  if (!queue.length) return;
  event.preventDefault();
  event.returnValue = "还有没记下的内容。"; // before Chromium 119, only this brings the prompt
});
addEventListener("pageshow", () => {
  runningNow = false;
  document.body.classList.remove("busy");
});
toast(sessionStorage.getItem(GREETING) || "");
sessionStorage.removeItem(GREETING);
