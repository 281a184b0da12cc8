// Keeping the page in step with the workbook, and its clocks with the board's.

import { attend } from "./attending.js";
import { toast } from "./telling.js";

export const home = document.body.dataset.home;

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

const page = randomId();
const drawn = new Map(regionsOf(document).map(region => [region.id, region.innerHTML]));
let version = document.body.dataset.version;
let latestRequest = 0, latestDrawing = null;
let written = [];
let clockOffset = null; // the board's wall clock, read as UTC, less this computer's time

function regionsOf(root) {
  return [...root.querySelectorAll("[data-region]")];
}

export function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// Only a region that has changed is replaced, and it keeps its focus and what was unfolded in it.
export function redraw() {
  return latestDrawing = draw(++latestRequest);
}

async function draw(request) {
  const fresh = parsed(await (await fetch(location.pathname)).text());
  if (request !== latestRequest) return latestDrawing;
  const focused = document.activeElement;
  const unfolded = [...document.querySelectorAll("main details[open][id], #waiting details[open]")].map(details => details.id);
  for (const region of regionsOf(fresh)) {
    if (drawn.get(region.id) === region.innerHTML) continue;
    drawn.set(region.id, region.innerHTML);
    document.getElementById(region.id).replaceChildren(...region.childNodes);
  }
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (!focused.isConnected) (document.getElementById(focused.id) || document.querySelector("main")).focus({ preventScroll: true });
  document.title = fresh.title;
  version = document.body.dataset.version = fresh.body.dataset.version;
  showState();
}

export async function visit(address, row = 0) {
  history.pushState(null, "", address);
  await redraw();
  scrollTo(0, 0);
  document.querySelector("main .sheet")?.rows[row - 1]?.scrollIntoView({ block: "center" });
}

const asMoment = text => Date.parse(`${text.replace(" ", "T")}Z`);

export function boardTime() {
  return clockOffset === null ? "" : new Date(Date.now() + clockOffset).toISOString().slice(0, 19).replace("T", " ");
}

function timeLeft(seconds) {
  const minutes = Math.floor(seconds / 60), hours = Math.floor(minutes / 60);
  if (seconds <= 0) return "已过";
  if (hours >= 48) return `还有 ${Math.floor(hours / 24)} 天`;
  if (hours) return `还有 ${hours} 小时 ${minutes % 60} 分`;
  return minutes >= 5 ? `还有 ${minutes} 分钟` : `还有 ${minutes} 分 ${seconds % 60} 秒`;
}

function showState() {
  document.body.classList.toggle("stale", Boolean(document.querySelector("#failed, #stopped:not([hidden])")));
  for (const clock of clockOffset === null ? [] : document.querySelectorAll("[data-until]")) {
    const seconds = (asMoment(clock.dataset.until) - asMoment(boardTime())) / 1000;
    clock.textContent = timeLeft(seconds);
    clock.className = seconds <= 0 ? "past" : seconds < 1800 ? "soon" : "";
  }
}

// What had waited and is now written. It may come over several beats, so it is added to what is still on show.
function tell(news) {
  if (!news.length) return;
  if (!document.querySelector("#toast.written:not([hidden])")) written = [];
  written.push(...news.flatMap(reply => [{ text: reply.message }, ...reply.remarks]));
  toast("刚才等着的，已经写入工作簿：", "written", written);
}

async function beat() {
  const response = await fetch(`${home}pulse?page=${page}`).catch(() => null);
  const pulse = await response?.json().catch(() => null); // a refusal is a page
  document.getElementById("stopped").hidden = Boolean(response) && response.status !== 403;
  if (pulse?.version) {
    clockOffset = asMoment(pulse.clock) - Date.now();
    document.getElementById("held").hidden = !pulse.markers.length || Boolean(document.querySelector("[data-job]"));
    attend(pulse);
    if (pulse.version !== version) await redraw();
    tell(pulse.news);
  }
  showState();
}

export async function follow() {
  const header = document.querySelector("header");
  new ResizeObserver(() => document.body.style.setProperty("--header", `${header.offsetHeight}px`)).observe(header);
  addEventListener("popstate", redraw);
  addEventListener("pagehide", () => navigator.sendBeacon(`${document.body.dataset.root}goodbye?page=${page}`));
  navigator.locks?.request(page, () => new Promise(() => {})); // a browser does not put a page to sleep that holds one
  for (;;) {
    await beat().catch(console.warn);
    await new Promise(wake => {
      setTimeout(wake, 700);
      document.onvisibilitychange = wake;
    });
  }
}
