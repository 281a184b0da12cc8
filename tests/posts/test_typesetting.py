"""A published text shows nothing of how its author laid it out."""

import pytest

from fengyun.engine._play.draw import Draw, Seat
from fengyun.workbook._posts.outbox import outbox
from support.games import NO_VOTE
from support.outbox import TEN, Referee, in_round_two

SHI = (  # 杜甫
    "风急天高猿啸哀，渚清沙白鸟飞回。无边落木萧萧下，不尽长江滚滚来。"
    "万里悲秋常作客，百年多病独登台。艰难苦恨繁霜鬓，潦倒新停浊酒杯。"
)
CI = ("漠漠轻寒上小楼。晓阴无赖似穷秋。淡烟流水画屏幽。", "自在飞花轻似梦，无边丝雨细如愁。宝帘闲挂小银钩。")  # 秦观


def published(text, rules="诗词32"):
    referee = Referee(rules, 杀帖=[{"轮次": 1, "出帖人": "甲", "目标": "庚", "正文": text}])
    (post,) = (item for item in outbox(referee.game.mail) if item.key.genre == "杀帖")
    return post.text.partition("\n")[2]


@pytest.mark.parametrize(
    "verse",
    [
        f"[align=center][COLOR=blue][font=楷体, KaiTi]{SHI}[/font][/COLOR][/align]",
        f"［color=blue］[glow=255,red,2]<font size=4>{SHI}</font>[/glow]［/color］",
        SHI.replace("。", "。\n　　").strip(),
        SHI.replace("，", ",\n").replace("。", ".\n\n").strip(),
        SHI.replace("，", "， ") + "[img=20,20]http://127.0.0.1/mine.png[/img]",
    ],
)
def test_a_poem_is_set_out_alike_however_it_came(verse):
    assert published(f"登高\n{verse}\n花心动") == f"登高\n{SHI}\n花心动"


@pytest.mark.parametrize("verse", ["\n".join(CI), "\n\n".join(half.replace("。", "。\n").strip() for half in CI)])
def test_a_ci_keeps_its_stanzas(verse):
    assert published(f"浣溪沙\n{verse}") == "\n".join(("浣溪沙", *CI))


def test_prose_keeps_its_paragraphs_and_its_own_brackets():
    text = "　　他笑了。\n  她[b]也[/b]笑了[注1]。\n\n\n\n完。"
    assert published(text, "风云76") == "他笑了。\n她也笑了［注1］。\n\n完。"


def test_a_correction_drops_the_codes_too():
    referee = in_round_two()
    referee.type("杀帖", 0, 轮次=2, 出帖人="甲", 目标="庚", 正文="[b]旧稿[/b]")
    referee.send_all()
    referee.type("杀帖", 1, 正文="[b]新稿[/b]")
    assert "\n新稿\n" in referee.due[0].text


def test_a_smiley_in_a_name_stays_text_and_the_proof_stays_exact():
    proof = Draw("种子", ("甲",), (Seat("联杀", "Dawn"),)).proof
    referee = Referee(settings={"抽签凭据": proof}, 名单=TEN + "\n笑:D,游侠,", 进程=NO_VOTE, 裁定="轮次,裁定\n1,判平")
    text = "\n".join(item.text for item in outbox(referee.game.mail) if not item.to)
    assert "笑：D" in text and "笑:D" not in text and proof in text
