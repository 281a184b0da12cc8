// The copy buttons of a sheet. Their text is in data-text, as JSON.

function copyBySelection(text) {
  const box = document.createElement("textarea");
  box.value = text;
  box.style.cssText = "position: fixed; top: 0; opacity: 0";
  (document.querySelector("dialog[open]") || document.body).append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  return copied;
}

async function copyTextOf(button) {
  const text = JSON.parse(button.dataset.text);
  let copied = true;
  try { await navigator.clipboard.writeText(text); } catch (refused) { copied = copyBySelection(text); }
  button.dataset.label = button.dataset.label || button.textContent;
  button.textContent = copied ? "已复制" : "浏览器不让复制，请选中文字后按 Ctrl+C";
  button.classList.toggle("done", copied);
  setTimeout(() => {
    button.textContent = button.dataset.label;
    button.classList.remove("done");
  }, copied ? 1500 : 6000);
  return copied;
}
