"""A stand-in for a Discuz! board, on loopback and with a clock of its own.

from support.board import board as board  # the fixture: logins go to tmp_path, and pauses are instant

board.join("甲")                        # a member; everyone's password is PASSWORD
session = board.session("哨子")         # logged in
board.captcha = True                    # see StandIn.reset for the other settings
board.drop("after")                     # the next form is carried out, and its answer is lost
board.threads, board.messages           # what has arrived
"""

import html
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlsplit

import pytest

from fengyun.engine._model.rules import BEIJING
from fengyun.workbook._forum import connection, session
from fengyun.workbook._forum.addresses import section_of
from fengyun.workbook._forum.board_forms import Answer
from fengyun.workbook._forum.logging_in import log_in

PASSWORD = "秘密 &=pass"
CODE, QUESTION, REPLY = "BK7M", "床前明月光的下一句？", "疑是地上霜"
RIGHT = Answer(CODE, REPLY)
PICTURE = b"\x89PNG\r\n\x1a\n stand-in"
FID = 2


@pytest.fixture
def board(tmp_path, monkeypatch):
    monkeypatch.setattr(session, "user_config_path", lambda *_, **__: tmp_path / "settings")
    with StandIn() as board:
        monkeypatch.setattr(connection, "sleep", board.advance)
        yield board


@dataclass
class Post:
    pid: int
    uid: int
    when: datetime
    text: str  # BBCode
    held: bool = False


@dataclass
class Thread:
    tid: int
    title: str
    posts: list[Post]


@dataclass
class PrivateMessage:
    id: int
    sender: int
    recipient: int
    when: datetime
    text: str


@dataclass
class Request:
    method: str
    path: str
    cookies: dict
    fields: dict = field(default_factory=dict)  # of the address and the form together; `users[]` is a list


class StandIn(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}/"
        self.address = f"{self.root}forum.php?mod=forumdisplay&fid={FID}"
        self.section = section_of(self.address)
        self.lock = threading.Lock()
        self.reset()

    def reset(self):
        """An empty board with only 哨子, on the same port: for each example of a property test."""
        self.now = datetime(2026, 1, 6, 20, 0, 30, tzinfo=BEIJING)  # moves only by `advance`
        self.zone = BEIJING  # of the pages
        self.charset = "utf-8"
        self.captcha = self.question = self.puzzle = False  # on the login form and on every post
        self.late_captcha = False  # asked for only once the password or the post has been submitted
        self.pace = 0  # seconds between one member's posts or messages; Discuz's default is 15
        self.daily_limit = 25
        self.moderated = self.members_only = self.guest_cache = False
        self.anti_cc = ""  # "header" or "script": how the guard's cookie is set
        self.category = ""  # the typeid that a new thread must have
        self.censored = ""  # a word that becomes **
        self.per_page = 10
        self.friends_only, self.blocking = set(), set()  # uids that get no message: admitted, and in silence
        self.security = {}  # by uid, (question's number, answer)
        self.hook = lambda request: None  # called first. It may return "before" or "after", to drop the connection
        self.names, self.threads, self.messages, self.requests = {}, {}, [], []
        self.unread = set()  # (reader, other)
        self._ids, self._logins, self._last_sent, self._cache, self._asked = count(101), {}, {}, {}, set()
        self.join("哨子")

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def advance(self, seconds):
        self.now += timedelta(seconds=seconds)

    def join(self, name):
        """His uid, whether or not he is new."""
        uid = next((uid for uid, known in self.names.items() if known == name), len(self.names) + 1)
        self.names[uid] = name
        return uid

    def session(self, name="哨子"):
        self.join(name)
        logged_in = session.Session(self.section)
        log_in(logged_in, name, PASSWORD)
        return logged_in

    def expire(self):
        self._logins.clear()

    def drop(self, when, *, skip=0, methods=("POST",)):
        """Drop one connection, "before" or "after" its request is carried out, once `skip` others have passed."""
        numbers = count()
        self.hook = lambda request: when if request.method in methods and next(numbers) == skip else None

    def start(self, name, title, text, held=False):
        """A member's new thread. Gives its tid."""
        tid = next(self._ids)
        self.threads[tid] = Thread(tid, title, [])
        self.reply(name, tid, text, held)
        return tid

    def reply(self, name, tid, text, held=False):
        post = Post(next(self._ids), self.join(name), self.now, text, held)
        self.threads[tid].posts.append(post)
        return post

    def write(self, sender, recipient, text):
        """A private message. Like Discuz, it clears the sender's unread mark, and hides it for a second."""
        message = PrivateMessage(next(self._ids), self.join(sender), self.join(recipient), self.now, text)
        self.messages.append(message)
        self.unread.add((message.recipient, message.sender))
        self.unread.discard((message.sender, message.recipient))
        return message

    def received(self, name):
        return [message.text for message in self.messages if message.recipient == self.join(name)]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        board = self.board = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode("ascii")
        pairs = parse_qsl(f"{urlsplit(self.path).query}&{body}", encoding=board.charset)
        self.fields = dict(pairs) | {"users[]": [value for name, value in pairs if name == "users[]"]}
        self.cookies = {name: morsel.value for name, morsel in SimpleCookie(self.headers.get("Cookie", "")).items()}
        self.extra, self.kind = [], f"text/html; charset={board.charset}"
        request = Request(self.command, self.path, self.cookies, self.fields)
        board.requests.append(request)
        if (drop := board.hook(request)) == "before":
            return
        with board.lock:
            self.uid = board._logins.get(self.cookies.get("auth"), 0)
            answer = self._answer()
        if drop == "after":
            return
        data = answer if isinstance(answer, bytes) else (answer or "").encode(board.charset, "xmlcharrefreplace")
        with suppress(ConnectionError):
            self.send_response_only(404 if answer is None else 200)
            usual = [("Content-Type", self.kind), ("Content-Length", len(data))]
            for name, value in usual + self.extra:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_POST = do_GET

    def _answer(self):
        board, get = self.board, self.fields.get
        if board.anti_cc and "guard" not in self.cookies:
            script = "document.cookie='guard=1; path=/';" if board.anti_cc == "script" else self._cookie("guard", 1)
            return f"<html><body><script>{script or ''}location.reload()</script></body></html>"
        if self.command == "POST" and get("formhash") != f"hash{self.uid}":
            return _no("抱歉，您的请求来路不正确或表单验证串不符，无法提交")
        if rewritten := re.fullmatch(r"/(?:thread-|t/)(\d+)[-/](\d+).*", self.path):
            self.fields |= {"mod": "viewthread", "tid": rewritten[1], "page": rewritten[2]}
        public = {"logging": self._login, "seccode": self._seccode, "secqaa": self._secqaa}
        reading = {"viewthread": self._thread, "forumdisplay": self._section}
        members = {"post": self._post, "spacecp": self._send, "space": self._space}
        if not self.uid and (get("mod") in members or (get("mod") in reading and board.members_only)):
            return self._notice("抱歉，您尚未登录，没有权限访问该版块")
        return (public | reading | members).get(get("mod"), lambda: None)()

    def _cookie(self, name, value):
        self.extra.append(("Set-Cookie", f"{name}={value}; path=/"))

    def _time(self, moment, seconds=False):
        moment = moment.astimezone(self.board.zone)
        return f"{moment.year}-{moment.month}-{moment.day} {moment:%H:%M}" + (f":{moment:%S}" if seconds else "")

    def _page(self, body):
        board = self.board
        hours = board.zone.utcoffset(None) / timedelta(hours=1)
        return (
            f"<html><head><base href=\"{board.root}\" /><script>var discuz_uid = '{self.uid}';</script></head><body>"
            f'<input type="hidden" name="formhash" value="hash{self.uid}" />{body}'
            f'<div id="ft"><p>GMT{hours:+g}, {self._time(board.now)}</p></div></body></html>'
        )

    def _notice(self, words):
        return self._page(f'<div id="messagetext"><p>{words}</p></div>')

    def _paged(self, items, size, address):
        """This page's items, and the pager."""
        last = max(-(-len(items) // size), 1)
        number = min(int(self.fields.get("page", 1)), last)
        link = f'<a class="nxt" href="{html.escape(address)}&amp;page={number + 1}">下一页</a>' if number < last else ""
        return items[(number - 1) * size : number * size], f'<div class="pg">{link}</div>'

    def _rendered(self, bbcode):
        text = html.escape(bbcode.replace(self.board.censored, "**") if self.board.censored else bbcode)
        text = re.sub(r"\[(/?)(b|table|tr|td)(?:=[^\]]*)?\]", r"<\1\2>", text)
        text = text.replace("[quote]", '<div class="quote"><blockquote>').replace("[/quote]", "</blockquote></div>")
        return re.sub(r"\[/?(?:size|color|align|hr)(?:=[^\]]*)?\]", "", text).replace("\n", "<br />\n")

    def _form(self):
        board = self.board
        picture = '<span id="seccode_cS"></span>' if board.captcha or board.puzzle else ""
        return self._page(picture + ('<span id="secqaa_qS"></span>' if board.question else ""))

    def _seccode(self):
        if self.fields.get("action") == "update":
            return "<div>滑块</div>" if self.board.puzzle else '<img src="misc.php?mod=seccode&update=1" />'
        self._ask("seccode")
        self.kind = "image/png"
        return PICTURE if self.headers.get("Referer", "").startswith(self.board.root) else b"Access Denied"

    def _secqaa(self):
        self._ask("secqaa")
        return f"sectplcode[2] + '{QUESTION}' + sectplcode[3];"

    def _ask(self, kind):
        self.board._asked.add(ticket := str(next(self.board._ids)))
        self._cookie(kind + self.fields["idhash"], ticket)

    def _failed_check(self, wants_picture):
        """Each picture or question is tied to a cookie, and serves once."""
        checks = [
            (self.board.question, "secqaa", "secanswer", REPLY, "抱歉，验证问答填写错误"),
            (wants_picture, "seccode", "seccodeverify", CODE, "抱歉，验证码填写错误"),
        ]
        for wanted, kind, name, right, words in checks:
            ticket = self.cookies.get(kind + self.fields.get(f"{kind}hash", ""))
            was_asked = ticket in self.board._asked
            if wanted:
                self.board._asked.discard(ticket)
            if wanted and not (was_asked and self.fields.get(name) == right):
                return _no(words)
        return None

    def _login(self):
        board, get = self.board, self.fields.get
        if self.uid:
            return self._notice("欢迎您回来")
        if self.command == "GET":
            return self._form()
        if failure := self._failed_check(board.captcha or get("auth")):
            return failure
        uid = next((uid for uid, name in board.names.items() if name == get("username")), 0)
        if not uid or get("password") != PASSWORD:
            return _no("登录失败，您还可以尝试 4 次")
        if board.security.get(uid, (0, None)) != (int(get("questionid", 0)), get("answer")):
            return _no("请选择安全提问以及填写正确的答案")
        if board.late_captcha and not get("auth"):
            for name in self.cookies:
                self._cookie(name, "deleted")
            return _no("请输入验证码后继续登录") + "location.href='member.php?mod=logging&action=login&auth=a%2Fb&r='"
        board._logins[token := f"token{next(board._ids)}"] = uid
        self._cookie("auth", token)
        return _yes("欢迎您回来", username=board.names[uid], uid=uid)

    def _is_too_fast(self):
        last = self.board._last_sent.get(self.uid)
        return last is not None and (self.board.now - last).total_seconds() < self.board.pace

    def _post(self):
        board, get = self.board, self.fields.get
        if get("action") == "reply" and int(get("tid")) not in board.threads:
            return self._notice("抱歉，指定的主题不存在或已被删除或正在被审核")
        if self.command == "GET":
            return self._form()
        if failure := self._failed_check(board.captcha or board.late_captcha):
            return failure
        if not 10 <= len(get("message", "").encode(board.charset)) <= 10_000:
            return _no("抱歉，您的帖子长度不符合要求")
        if board.category and get("action") == "newthread" and get("typeid") != board.category:
            return _no("抱歉，您尚未选择主题的类别")
        if self._is_too_fast():
            return _no(f"抱歉，您两次发表间隔少于 {board.pace} 秒，请稍候再发表", floodctrl=board.pace)
        board._last_sent[self.uid], name = board.now, board.names[self.uid]
        if get("action") == "reply":
            board.reply(name, tid := int(get("tid")), get("message"), board.moderated)
        else:
            tid = board.start(name, get("subject"), get("message"), board.moderated)
        words = "需要审核，请等待通过" if board.moderated else "非常感谢，发布成功"
        return _yes(words, fid=FID, tid=tid, pid=board.threads[tid].posts[-1].pid)

    def _send(self):
        board, get = self.board, self.fields.get
        if self.command == "GET":
            return self._page("")
        assert "type" not in self.fields, "a group chat shows every recipient"
        if self._is_too_fast():
            return _no("两次发送短消息太快，请稍候再发送")
        recent = [one for one in board.messages if one.sender == self.uid and board.now - one.when < timedelta(days=1)]
        if len({one.recipient for one in recent}) > board.daily_limit:
            return _no("发送失败，您当前超出了24小时内两人会话的上限")
        named = [uid for uid, name in board.names.items() if name in get("users[]") or str(uid) == get("touid")]
        willing = [uid for uid in named if uid not in board.friends_only]
        if not (reached := [uid for uid in willing if uid not in board.blocking]):
            return _no("收件人为空或对方屏蔽了您的短消息")
        board._last_sent[self.uid] = board.now
        sent = [board.write(board.names[self.uid], board.names[uid], get("message")) for uid in reached]
        if get("touid"):
            return _yes("操作成功", pmid=sent[0].id)
        failed = set(get("users[]")) - {board.names[uid] for uid in willing}
        return _yes("短消息已发送完成", users=",".join(failed), succeed=len(willing))

    def _thread(self):
        board, tid = self.board, int(self.fields["tid"])
        if tid not in board.threads or board.threads[tid].posts[0].held:
            return self._notice("抱歉，指定的主题不存在或已被删除或正在被审核")
        address = f"forum.php?mod=viewthread&tid={tid}"
        floors = list(enumerate((post for post in board.threads[tid].posts if not post.held), 1))
        shown, pager = self._paged(floors, board.per_page, address)
        boxes = "".join(
            f'<table id="pid{post.pid}"><tr><td class="pls"><div class="authi">'
            f'<a class="xw1" href="home.php?mod=space&amp;uid={post.uid}">{html.escape(board.names[post.uid])}</a>'
            f'</div></td><td class="plc"><a id="postnum{post.pid}" '
            f'href="forum.php?mod=redirect&amp;goto=findpost&amp;ptid={tid}&amp;pid={post.pid}">{floor}#</a>'
            f'<div class="authi"><em id="authorposton{post.pid}">发表于 {self._time(post.when, True)}</em></div>'
            f'<table><tr><td class="t_f" id="postmessage_{post.pid}">{self._rendered(post.text)}</td></tr></table>'
            "</td></tr></table>"
            for floor, post in shown
        )
        page = self._page(boxes + pager)
        is_cached = board.guest_cache and not self.uid and "from" not in self.fields and floors[0] in shown
        return board._cache.setdefault(tid, page) if is_cached else page

    def _section(self):
        threads = [thread for thread in reversed(self.board.threads.values()) if not thread.posts[0].held]
        shown, pager = self._paged(threads, 20, f"forum.php?mod=forumdisplay&fid={FID}")
        rows = "".join(
            f'<tbody id="normalthread_{thread.tid}"><tr><th><a class="s xst">{self._rendered(thread.title)}</a></th>'
            f'<td class="by"><em>{self._time(thread.posts[0].when).split()[0]}</em></td></tr></tbody>'
            for thread in shown
        )
        return self._page(f'<div id="threadlist"><table>{rows}</table></div>{pager}')

    def _space(self):
        get = self.fields.get
        if get("do") == "pm":
            return self._conversation(int(get("touid"))) if get("touid") else self._inbox()
        return self._held() if get("do") == "thread" else self._profile()

    def _profile(self):
        for uid, name in self.board.names.items():
            if str(uid) == self.fields.get("uid") or name.lower() == self.fields.get("username", "").lower():
                avatar = f'<div class="avt"><a href="home.php?mod=space&amp;uid={uid}"></a></div>'
                return self._page(f'<div id="uhd">{avatar}<h2 class="mt">{html.escape(name)}</h2></div>')
        return self._notice("抱歉，您指定的用户空间不存在")

    def _held(self):
        part = slice(1) if self.fields["type"] == "thread" else slice(1, None)
        rows = "".join(
            f'<tr><th><a href="forum.php?mod=viewthread&amp;tid={thread.tid}">{html.escape(thread.title)}</a></th></tr>'
            for thread in self.board.threads.values()
            if any(post.held and post.uid == self.uid for post in thread.posts[part])
        )
        return self._page(f'<form id="delform"><table>{rows}</table></form>')

    def _stamp(self, message):
        return f'<span class="xg1"><span title="{self._time(message.when)}">刚才</span></span>'

    def _inbox(self):
        board, latest = self.board, {}
        for message in reversed(board.messages):
            if self.uid in (message.sender, message.recipient):
                latest.setdefault(message.sender + message.recipient - self.uid, message)
        shown, pager = self._paged(list(latest.items()), 15, "home.php?mod=space&do=pm&filter=privatepm")
        rows = "".join(
            f'<dl id="pmlist_{uid}" class="cl{" newpm" * ((self.uid, uid) in board.unread)}"><dd class="ptm pm_c">'
            f'<div class="o"><input name="deletepm_deluid[]" value="{uid}" /></div>'
            f'<a href="home.php?mod=space&amp;uid={uid}">{html.escape(board.names[uid])}</a> 对 您 说 :<br />'
            f"{html.escape(message.text[:50])}<br />{self._stamp(message)}</dd></dl>"
            for uid, message in shown
        )
        return self._page((rows or _EMPTY) + pager)

    def _conversation(self, other):
        """Pages are counted from the end, and the one with no number is the newest."""
        board = self.board
        board.unread.discard((self.uid, other))
        between = [one for one in board.messages if {one.sender, one.recipient} == {self.uid, other}]
        last = -(-len(between) // 10)
        number = int(self.fields.get("page", last))
        newest_first = [one for one in reversed(between) if one.when <= board.now - timedelta(seconds=1)]
        him = f'<a class="xw1" href="home.php?mod=space&amp;uid={other}">{html.escape(board.names.get(other, ""))}</a>'
        rows = "".join(
            f'<dl id="pmlist_{one.id}"><dd class="ptm">{him if one.sender == other else _YOU}<br />'
            f"{self._rendered(one.text)}<br />{self._stamp(one)}</dd></dl>"
            for one in reversed(newest_first[(last - number) * 10 :][:10])
        )
        back = f"home.php?mod=space&amp;do=pm&amp;subop=view&amp;touid={other}&amp;page={number - 1}#last"
        pager = f'<div class="pg"><span class="pgb"><a href="{back}">上一页</a></span></div>' if number > 1 else ""
        return self._page(f'<div id="pm_ul">{rows}</div>{pager}' if rows else _EMPTY)

    def log_message(self, *_):
        pass


_YOU = '<span class="xi2 xw1">您</span>'
_EMPTY = '<div class="emp">当前没有相应的短消息</div>'


def _values(values):
    return "{" + ",".join(f"'{name}':'{value}'" for name, value in values.items()) + "}"


def _yes(words, **values):
    return f"<root><![CDATA[<script>succeedhandle_x('./', '{words}', {_values(values)});</script>]]></root>"


def _no(words, **values):
    return f"<root><![CDATA[{words}<script>errorhandle_x('{words}', {_values(values)});</script>]]></root>"
