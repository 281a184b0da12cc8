"""The workbook's buttons, and the rows that are kept empty for them."""

from typing import NamedTuple

from .._sheets.schema import HISTORY, HOME, PASTE, PASTE_FIRST_ROW


class Button(NamedTuple):
    caption: str
    macro: str  # a Sub in macros/Buttons.bas


class ButtonRow(NamedTuple):
    sheet: str
    row: int
    label: str  # when they are used; it stands in column A, and they follow
    buttons: tuple[Button, ...]
    size: tuple[int, int] = (104, 28)  # of each, in pixels


_IMPORT_BALLOTS = Button("导入投票", "OnImportBallots")
_IMPORT_SIGN_UPS = Button("导入报道", "OnImportSignUps")
_RESOLVE = Button("结算本轮", "OnResolve")

# fmt: off
NEXT_STEP = ButtonRow(HOME, 3, "", (Button("下一步", "OnNextStep"),), size=(196, 80))
GROUPS = (
    ButtonRow(HOME, 6, "每晚", (
        _IMPORT_BALLOTS, _RESOLVE, Button("复制下一帖", "OnCopyNextPost"), Button("重新计算", "OnRecompute"),
    )),
    ButtonRow(HOME, 7, "论坛", (
        Button("登录论坛", "OnLogIn"), Button("发到论坛", "OnSend"), Button("读私信", "OnReadInbox"),
    )),
    ButtonRow(HOME, 8, "有提醒时", (
        Button("检查", "OnCheck"), Button("确认提醒", "OnAcknowledge"), Button("采纳裁定", "OnAcceptRuling"),
        Button("采纳进程", "OnAdjustSchedule"), Button("重新结算", "OnResolveAgain"),
    )),
    ButtonRow(HOME, 9, "改回去", (
        Button("撤销上一步", "OnUndo"), Button("历史", "OnHistory"), Button("撤销已发", "OnUndoSent"),
        Button("撤销结算", "OnReopen"),
    )),
    ButtonRow(HOME, 10, "每局一次", (
        Button("自检", "OnSelfCheck"), _IMPORT_SIGN_UPS, Button("抽签", "OnDraw"), Button("导出复盘", "OnExportReview"),
    )),
    ButtonRow(HOME, 11, "其他", (
        Button("导出日历", "OnExportCalendar"), Button("合并另一份", "OnMerge"), Button("照此开新局", "OnNextGame"),
    )),
)
# fmt: on
_ON_PASTE = ButtonRow(PASTE.name, PASTE_FIRST_ROW - 1, "", (_IMPORT_BALLOTS, _IMPORT_SIGN_UPS, _RESOLVE), (104, 36))
_ON_HISTORY = ButtonRow(HISTORY, 3, "", (Button("恢复所选", "OnRestore"),), (104, 36))
BUTTON_ROWS = (NEXT_STEP, *GROUPS, _ON_PASTE, _ON_HISTORY)
BUTTONS = {
    sheet: [button for row in BUTTON_ROWS if row.sheet == sheet for button in row.buttons]
    for sheet in (HOME, PASTE.name, HISTORY)
}
