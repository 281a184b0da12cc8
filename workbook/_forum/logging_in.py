"""Logging in. The password goes to the board in the body of a request, and is kept nowhere."""

import re
from urllib.parse import unquote

from .board_errors import Refused, Unknown, Unreachable
from .board_forms import Answer, accepted, post_form
from .session import Account, Session

# A member may have set one of these. The board knows them by their place here.
SECURITY_QUESTIONS = (
    "未设置",
    "母亲的名字",
    "爷爷的名字",
    "父亲出生的城市",
    "您其中一位老师的名字",
    "您个人计算机的型号",
    "您最喜欢的餐馆名称",
    "驾驶执照最后四位数字",
)
_FORM = "member.php?mod=logging&action=login"


def log_in(
    session: Session, name: str, password: str, *, security: tuple[int, str] = (0, ""), answer: Answer | None = None
) -> Account:
    """`security` is the place of his own question among `SECURITY_QUESTIONS`, and its answer."""
    connection, action = session.connection, f"{_FORM}&loginsubmit=yes"
    if session.account:
        connection.cookies.clear()  # the board would welcome the old account back, whatever was typed
        session.account = None
    fields = {"username": name.strip(), "password": password, "cookietime": "2592000"}
    fields |= {"questionid": str(security[0]), "answer": security[1]}
    form = connection.get(session.section.root + _FORM)
    cookies = dict(connection.cookies)
    try:
        response = post_form(session, form, action, fields, answer)
        # Some boards ask for a captcha only after the right password. They clear the cookies, and give a ticket.
        if ticket := re.search(r"action=login&auth=([^&']+)", response.text):
            connection.cookies = cookies
            if answer:
                response = post_form(session, form, action, fields | {"auth": unquote(ticket[1])}, answer)
        verdict = accepted(session, form, response, answer)
    except Unknown:
        raise Unreachable("论坛没有答复登录的结果，请再试一次") from None
    if not verdict.values.get("uid", "").isdecimal():
        raise Refused(f"论坛提示「{verdict.words}」。请先在浏览器里登录一次。")
    session.account = Account(verdict.values.get("username", name), int(verdict.values["uid"]))
    session.barred_until = None  # an administrator may have lifted it
    session.save()
    return session.account
