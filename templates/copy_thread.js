// The bookmarklet 复制全楼: gathers every page of the open Discuz! thread, with the reader's own login, and copies them.
// It becomes one line, so every statement ends in a semicolon and every comment has a line to itself.
(async () => {
  const MOST_PAGES = 200;
  const PATIENCE = 30000;
  const ID = "fengyun-copy-thread";
  document.getElementById(ID)?.remove();
  const panel = document.body.appendChild(document.createElement("div"));
  panel.id = ID;
  panel.style.cssText = "position:fixed;top:20px;left:50%;transform:translateX(-50%);z-index:2147483647;" +
    "padding:16px 20px;max-width:80%;background:#fff;color:#222;border:2px solid #8c2f1b;font:16px/1.6 sans-serif";
  const say = (words, label, action) => {
    panel.textContent = words;
    if (!label) return;
    const button = panel.appendChild(document.createElement("button"));
    button.textContent = label;
    button.style.cssText = "margin-left:12px;padding:4px 14px;font:inherit;cursor:pointer";
    button.onclick = action;
    button.focus();
  };
  const finish = (words) => say(words, "关闭", () => panel.remove());

  const firstPage = () => {
    const canonical = document.querySelector("link[rel=canonical]")?.href ?? "";
    const tid = `${location.href} ${canonical}`.match(/(?:[?&]p?tid=|thread-)(\d+)/)?.[1] ?? window.tid;
    if (!Number(tid)) throw new Error("这一页不是论坛的帖子");
    const named = location.pathname.match(/thread-\d+-\d+-(\d+\.html?)$/);
    if (named) return new URL(`thread-${tid}-1-${named[1]}`, location.href);
    const old = location.pathname.endsWith("viewthread.php");
    return new URL(old ? `viewthread.php?tid=${tid}` : `forum.php?mod=viewthread&tid=${tid}`, location.href);
  };

  const read = async (address) => {
    const response = await fetch(address, { mode: "same-origin", cache: "no-store", signal: AbortSignal.timeout?.(PATIENCE) });
    if (!response.ok) throw new Error(`论坛答复了错误 ${response.status}`);
    const html = new TextDecoder(document.characterSet).decode(await response.arrayBuffer());
    if (/<html/i.test(html) && !/<\/(body|html)>/i.test(html)) throw new Error("页面只传来了一半");
    return new DOMParser().parseFromString(html, "text/html");
  };

  const posts = [];
  let zone = "";
  let pages = 0;
  try {
    for (let address = firstPage(); address; pages++) {
      if (pages === MOST_PAGES) throw new Error(`帖子超过了 ${MOST_PAGES} 页`);
      say(`正在读第 ${pages + 1} 页……`);
      const page = await read(address);
      page.querySelectorAll("script, style").forEach((tag) => tag.remove());
      const boxes = [...page.querySelectorAll("[id^=pid]")].filter((box) => /^pid\d+$/.test(box.id));
      if (!boxes.length) throw new Error(page.querySelector("#messagetext p, #messagetext")?.textContent.trim() || "页面上没有帖子");
      const next = page.querySelector("a.nxt[href]:not([href^=javascript]), .pages a.next[href]");
      // An unclosed tag puts the later posts inside an earlier one, so each is taken out first.
      boxes.forEach((box) => box.remove());
      posts.push(...boxes.map((box) => box.outerHTML));
      zone = page.body.textContent.match(/GMT[-+\d. ]*,[^\d<]{0,8}\d{4}-[-\d :]+/)?.[0] ?? zone;
      address = next && new URL(next.getAttribute("href"), address);
    }
  } catch (error) {
    const why = error.name === "Error" ? error.message : "连不上论坛";
    return finish(`读不了第 ${pages + 1} 页：${why}。什么也没有复制。`);
  }

  // The text is the HTML too, so that a program which takes only text loses nothing.
  const html = `<html><body>${posts.join("\n")}<p>${zone}</p></body></html>`;
  const copy = () => {
    let copied = false;
    const fill = (event) => {
      event.clipboardData.setData("text/html", html);
      event.clipboardData.setData("text/plain", html);
      event.preventDefault();
      event.stopImmediatePropagation();
      copied = true;
    };
    window.addEventListener("copy", fill, true);
    document.execCommand("copy");
    window.removeEventListener("copy", fill, true);
    const count = `${pages} 页，共 ${posts.length} 帖`;
    // A browser allows copying only just after a click, and reading the pages may have taken longer.
    if (copied) finish(`已复制 ${count}。请回去点「导入投票」或「导入报道」。`);
    else say(`已读完 ${count}。`, "复制", copy);
  };
  copy();
})();
