"""Single values as people type them and as spreadsheets store them."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900, to_excel

from fengyun.workbook._sheets.dates import Stamp, as_stamp
from fengyun.workbook._sheets.grid import BadCell
from fengyun.workbook._sheets.values import (
    Unreadable,
    as_count,
    as_flag,
    as_floor,
    as_list,
    as_round,
    as_text,
    is_blank,
)

DAY, CLOCK = date(2026, 1, 6), time(20, 58, 7)
DAYS = (
    "2026-1-6|2026-01-06|2026/1/6|2026.1.6|2026.01.06.|2026年1月6日|2026 年 01 月 06 号|26年1月6日|"
    "二〇二六年一月六日|20260106|"
    "２０２６－１－６|2026–01–06|2026-1-6 星期二|2026/1/6（週二）|Jan 6, 2026|Tue, 06 Jan 2026|6-January-2026"
)
CLOCKS = (
    "20:58:07|20:58:7|20：58：07|２０∶５８∶０７|20 : 58 : 07|20.58.07|20时58分07秒|20點58分7秒|20:58:07.900|8:58:07 PM|"
    "8:58:07 p.m.|下午 08:58:07|晚上8点58分07秒|晚八点五十八分零七秒|下午20:58:07|20:58:07+08:00|20:58:07 (北京时间)"
)


@pytest.mark.parametrize("day", DAYS.split("|"))
def test_every_date_with_every_time(day):
    for clock in CLOCKS.split("|"):
        for typed in (f"{day} {clock}", f"\u3000{day}\xa0\n{clock}\u200b", f"{clock} {day}"):
            assert as_stamp(typed) == Stamp(CLOCK, DAY), typed


@pytest.mark.parametrize(
    "value",
    [
        "2026-01-06T20:58:07",
        "2026年1月6日20时58分07秒",
        "2026-1-6晚上8:58:07",
        "2026-1-6周二八点五十八分七秒pm",
        "2026-1-6-20:58:07",
        "2026-01-06_20-58-07",
        "2026-1-6，20:58:07",
        "'2026-1-6 20:58:07",
        "發表於 2026-1-6 20:58:07",
        "20260106205807",
        20260106205807,
        "46028.87369213",
        "46028,87369213",
        46028.87369,
        datetime(2026, 1, 6, 20, 58, 6, 999_000),
    ],
)
def test_other_spellings_of_a_moment(value):
    assert as_stamp(value) == Stamp(CLOCK, DAY)


@pytest.mark.parametrize(
    "value", [*CLOCKS.split("|"), CLOCK, timedelta(seconds=75487), 75487 / 86400, datetime(1899, 12, 30, 20, 58, 7)]
)
def test_a_time_with_no_date(value):
    assert as_stamp(value) == Stamp(CLOCK)


@pytest.mark.parametrize("day", ["1月6日", "1月6日 ", "一月六号", "1-6 ", "01/06 ", "1.6 "])
def test_a_date_with_no_year_takes_the_nearest(day):
    assert as_stamp(f"{day}20:58:07").dated(datetime(2025, 12, 31)) == datetime.combine(DAY, CLOCK)


@pytest.mark.parametrize(
    ("typed", "clock"),
    [
        ("20:58", time(20, 58)),
        ("20点58", time(20, 58)),
        ("晚上九点整", time(21)),
        ("9pm", time(21)),
        ("夜里11点半", time(23, 30)),
        ("中午1点", time(13)),
        ("中午11:30", time(11, 30)),
        ("12:10 AM", time(0, 10)),
        ("12:10 PM", time(12, 10)),
    ],
)
def test_a_time_with_no_seconds_is_rough(typed, clock):
    assert as_stamp(typed) == Stamp(clock, rough=True)


def test_only_typed_text_can_show_that_the_seconds_are_zero():
    assert not as_stamp("2026-1-6 21:00:00").rough
    assert as_stamp(datetime(2026, 1, 6, 21)).rough


@pytest.mark.parametrize("typed", ["2026-1-5 24:00:00", "2026-1-6 00:00:00", "2026-1-6 零点", datetime(2026, 1, 6)])
def test_midnight(typed):
    assert as_stamp(typed).dated(datetime.min) == datetime(2026, 1, 6)


def test_day_and_month_in_either_order_where_only_one_is_possible():
    assert as_stamp("1/13/2026 20:58").day == as_stamp("13.01.2026 20:58").day == date(2026, 1, 13)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("01/06/2026 20:58", "哪个是月"),
        ("2026-2-30 20:58", "没有这个日期"),
        ("2026-1-6 20:61", "没有这个钟点"),
        ("上午20:58", "没有这个钟点"),
        ("晚上12点", "哪一天"),
        ("晚上1点", "哪一天"),
        ("昨天 20:58", "定不了"),
        ("3 分钟前", "定不了"),
        *((value, "只有日期") for value in ("2026-1-6", DAY, 46028)),
        *((value, "请写成") for value in ("26/1/6 20:58", "2026-1-620:58", "20:58:07Z", "20:58+09:00", "周二 20:58")),
        *((value, "请写成") for value in ("20 58", "2058", 2058, 20.58, "20.58", "20:58-21:00", True, float("nan"))),
    ],
)
def test_a_doubtful_time_is_refused_with_its_cause(value, cause):
    with pytest.raises(Unreadable, match=cause):
        as_stamp(value)


moments = st.datetimes(datetime(2005, 1, 1), datetime(2098, 1, 1)).map(lambda moment: moment.replace(microsecond=0))


@given(moments.filter(lambda moment: moment.time() != time.min), st.booleans(), st.floats(-1e-7, 1e-7))
def test_a_serial_survives_rounding_noise_in_either_epoch(moment, date1904, noise):
    serial = to_excel(moment, CALENDAR_MAC_1904 if date1904 else CALENDAR_WINDOWS_1900)
    assert as_stamp(serial + noise, date1904).dated(moment) == moment
    assert as_stamp(round(serial, 5), date1904).dated(moment) == moment


@pytest.mark.parametrize(
    ("microseconds", "clock"), [(-1_000, time(20, 59, 59)), (700_000, time(20, 59, 59)), (999_999, time(21))]
)
def test_the_last_second_before_a_deadline(microseconds, clock):
    assert as_stamp(datetime(2026, 1, 6, 20, 59, 59) + timedelta(microseconds=microseconds)).clock == clock


@pytest.mark.parametrize(
    "value", [3, 3.0, "３", " 03 ", "三", "叁", "③", "第三轮", "第 3 輪", "3轮", "R3", "Round 3", "'3"]
)
def test_rounds(value):
    assert as_round(value) == 3


FLOORS = {
    "楼主": 1,
    "沙發": 2,
    "板凳": 3,
    "地板": 4,
    "来自 5#": 5,
    "十楼": 10,
    "二十三楼": 23,
    "一百零五楼": 105,
    "两百一十": 210,
}


def test_floors():
    assert {typed: as_floor(typed) for typed in FLOORS} == FLOORS
    assert {as_floor(value) for value in (12, 12.0, "12#", "＃１２", "12 楼", "第12樓", "12F", "12L", "十二")} == {12}


def test_counts():
    assert [as_count(value) for value in (0, "零", "两票", "4人", "1,000", "76 字")] == [0, 0, 2, 4, 1000, 76]


@pytest.mark.parametrize("read", [as_count, as_round, as_floor])
@pytest.mark.parametrize(
    "value", ["1 2", "1-2", "1,2", "二三", "一百五", "十十", 2.5, -1, "1e3", True, DAY, "", "第轮"]
)
def test_a_doubtful_number_is_refused(read, value):
    with pytest.raises(Unreadable):
        read(value)


def test_flags():
    assert all(map(as_flag, ["是", " 是。", "√", "✔️", True, "TRUE", "Ｙ", 1, 1.0, "對"]))
    assert not any(map(as_flag, ["否", False, "false", 0, "－", "無"]))
    for value in ("×", "x", "是否", "?", 2):
        with pytest.raises(Unreadable):
            as_flag(value)


def test_texts_and_lists():
    assert [as_text(value) for value in (9527.0, True, " 甲_x000D_\n乙\r\n")] == ["9527", "TRUE", "甲\n乙"]
    assert as_list("甲、 Ann Lee，\u200b；丙/丁") == ("甲", "Ann Lee", "丙", "丁")
    assert all(map(is_blank, [None, "", " \u3000\u200b\ufeff"]))
    assert not any(map(is_blank, [0, False, BadCell("#N/A")]))


PARTS = "2026 1 6 24 60 00 0 9999 - / . : 年 月 日 点 分 半 十 百 零 二 晚上 pm jan 周二 T +08:00 第 楼 # ² ٣"
spelt = st.lists(st.sampled_from([*PARTS.split(), " "]), max_size=12).map("".join)
stored = st.floats() | st.integers() | st.datetimes() | st.dates() | st.times() | st.timedeltas() | st.booleans()


@given(spelt | st.text(st.characters()) | stored)
def test_any_value_is_read_or_refused(value):
    for read in (as_text, as_list, as_flag, as_count, as_round, as_floor, lambda v: as_stamp(v).dated(datetime.max)):
        with suppress(Unreadable):
            read(value)
