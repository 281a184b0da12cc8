// A message that passes, and a question that waits for its answer. Both are only ever set as text.

const box = document.getElementById("toast");
const dialog = document.getElementById("question");
let fading = 0;

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// A refusal, or a message with notes, stays until it is dismissed or replaced. So does the one that says who is to get
// what is on the clipboard, since the page has by then moved on to the next addressee.
export function toast(message, state = "done", notes = "", extra = null) {
  const lines = notes.split("\n").filter(Boolean).map(line => element("p", line, "note"));
  box.firstElementChild.replaceChildren(element("p", message), ...lines, extra || "");
  box.className = state;
  box.hidden = !message;
  clearTimeout(fading);
  if (state === "done" && !notes) fading = setTimeout(() => { box.hidden = true; }, 5000 + 120 * message.length);
}

box.lastElementChild.addEventListener("click", () => { box.hidden = true; });

export function ask(question, remark = "") {
  const [title, ...lines] = question.split("\n").filter(line => line.trim());
  const tone = line => (/^(要紧|另有)|出局名单会变|^\s*对方算出/.test(line) ? "urgent" : line.startsWith("注意") ? "caution" : "");
  const long = title.length > 30 && lines.length > 0; // then it is the facts that come first, and the question last
  dialog.querySelector("h2").textContent = long ? lines.pop() : title;
  const paragraphs = (long ? [title, ...lines] : lines).map(line => element("p", line, tone(line)));
  dialog.querySelector(".body").replaceChildren(remark && element("p", remark, "urgent"), ...paragraphs);
  dialog.returnValue = "no";
  dialog.showModal();
  return new Promise(answer => { dialog.onclose = () => answer(dialog.returnValue === "yes"); });
}

dialog.addEventListener("click", event => event.target.value && dialog.close(event.target.value));
