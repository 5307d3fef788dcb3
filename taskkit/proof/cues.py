"""Words, in English and Chinese, that tell a probe to hold back or where to look."""

from __future__ import annotations

import re


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.IGNORECASE)


PICKS_AMONG_EQUALS = _cue(
    "first|second|third|last|top|next|previous|most|least|(?:lat|new|old|earli|cheap|high|low|larg|small|long"
    "|short|near|clos|bigg)est|earlier|later|newer|older|recent|all|every|each|both|any|either|other",
    "最|第|所有|全部|每|都|任意|任一|随便|另一|上一|下一|那些",
)
SETS_A_BOUND = _cue(
    "at least|at most|more than|less than|fewer than|over|under|above|below|before|after|within|up to"
    "|or more|or less|or later|or earlier|about|around",
    "至少|至多|最多|最少|以上|以下|以内|超过|高于|低于|大于|小于|之前|之后|左右",
)
SETS_AN_ORDER = _cue(
    "then|first|after|afterwards|before|finally|in order|in that order|in this order",
    "先|然后|再|之后|接着|最后|依次|顺序",
)
NAMES_A_PAGE = _cue(
    "open|go to|go back|return|navigate|visit|view|stay|leave|end|finish|show me|take me|page|screen|tab",
    "打开|进入|进到|前往|回到|返回|跳转|切换到|停留|留在|查看|看看|页|界面",
)
GIVES_AN_EXAMPLE = re.compile(
    r"(?:\be\.?\s?g\.?|\bfor (?:example|instance)\b|\bsuch as\b|\blike\b|\bexamples?\b|\bex\.|\bformat\b"
    r"|例如|比如|示例|格式|如|例)[\s:：,，]*",
    re.IGNORECASE,
)
