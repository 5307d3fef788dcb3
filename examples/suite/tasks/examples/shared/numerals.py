"""Chinese numerals as digits, where they count something and are not part of a name or an idiom."""

from __future__ import annotations

import re

_DIGITS = {
    character: value
    for value, characters in enumerate(
        ("零〇", "一壹", "二两贰", "三叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖")
    )
    for character in characters
}
_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}

NUMERAL = f"[{''.join([*_DIGITS, *_PLACES])}]"
_RUN = re.compile(f"{NUMERAL}+")
_DIGIT_BY_DIGIT = re.compile("[零〇一二三四五六七八九]{3,30}|[零〇][零〇一二三四五六七八九]")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_MEASURE = re.compile(
    "小时|星期|公[里斤分升顷]|[厘毫][米升克秒]|平方|摄氏|"
    "[个位名人口只条件张本册篇首部集期章节页行列排座台辆架艘间套双对份杯瓶盒包袋箱支根颗粒朵棵片块封则项种类组队批"
    "次遍趟场局轮步站号路线楼层栋幢室厅卫门区班级届岁年月周天日夜晚点时分秒刻元角毛折倍成度米里斤克吨升票字句笔单]"
)
_ORDINAL_PREFIXES = ("第", "周", "星期", "礼拜", "初", "点", "小时")
_COUNT_PREFIXES = ("是", "为", "有", "共", "计", "约", "于", "或", "或者", "剩", "了")


def with_digits(text: str) -> str:
    """`三号门` becomes `3号门`, while `王五` and `看了一下` stay as they are."""

    def convert(run: re.Match[str]) -> str:
        before, after = text[max(0, run.start() - 2) : run.start()], text[run.end() : run.end() + 2]
        ends_word = not _HAN.match(after) or after.startswith(("或", "和", "还是"))
        counts = (
            _MEASURE.match(after)
            or before.endswith(_ORDINAL_PREFIXES)
            or (ends_word and (not _HAN.match(before[-1:]) or before.endswith(_COUNT_PREFIXES)))
        )
        return (_digits_of(run[0]) if counts else None) or run[0]

    return _RUN.sub(convert, text)


def _digits_of(run: str) -> str | None:
    if _DIGIT_BY_DIGIT.fullmatch(run):
        return "".join(str(_DIGITS[character]) for character in run)
    value = _value_of(run)
    return None if value is None else str(value)


def _value_of(run: str) -> int | None:
    """The value of a well-formed numeral, which is split at its greatest place."""
    places = [character for character in run if character in _PLACES]
    if not places:
        return _DIGITS[run] if len(run) == 1 else None
    if len(run) > 30:
        return None
    greatest = max(places, key=_PLACES.__getitem__)
    place = _PLACES[greatest]
    high, _, low = run.partition(greatest)
    times = _value_of(high) if high else (1 if place == 10 else None)
    rest = _value_of(low.lstrip("零〇")) if low else 0
    if not times or rest is None or rest >= place or (place < 10**4 and times > 9):
        return None
    # In speech a last digit takes the next place down: 一百五 is 150.
    return times * place + (rest * place // 10 if low in _DIGITS else rest)
