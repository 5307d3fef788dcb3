"""Words, in English and Chinese, that tell a probe to hold back or where to look."""

from __future__ import annotations

import re
from collections.abc import Iterable


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.IGNORECASE)


PICKS_AMONG_EQUALS = _cue(
    "first|second|third|last|top|next|previous|most|least|(?:lat|new|old|earli|cheap|high|low|larg|small|long"
    "|short|near|clos|bigg)est|earlier|later|newer|older|recent|all|every|each|both|any|either|other",
    "最|第|所有|全部|每|都|任意|任一|随便|另一|上一|下一|那些",
)
ASKS_FOR_MINUTES = re.compile(r"分钟|\bminutes\b", re.IGNORECASE)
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
LEAVES_A_CHOICE = _cue(
    "any|anyone|anything|some|whichever|either|random|you like", "任意|任一|任选|随便|随机|随意|某"
)
CALCULATES = _cue(
    "before|after|earlier|later|plus|minus|more|less|half|twice|double|times|from now|ahead|early|late",
    "提前|推迟|延|(?<![然最])后(?!天)|(?<!当)前(?!往)|倍|一半|加上|减去",
)
SELECTS = _cue(
    "if|otherwise|unless|whether|except|not|than|same|from|total|sum|average|difference"
    "|how (?:many|much|long)|number of|count",
    "如果|若|否则|要是|是否|除了|不是|一样|相同|同样|比|从|总|共|合计|平均|差|多少|几",
)
WANTS_IT_ONCE = _cue(
    "once|a single|exactly one|only one|just one|duplicates?|pay|transfer|buy|purchase|order|book"
    r"|(?:send|add|create|set|set up|make|post|write|schedule|place)(?: \w+)? (?:an?|one)",
    "一次|一遍|重复发|不要重复|只[发建加记]|转账|支付|付款|购买|下单|订票|[发加建设置写记订布][^，。把]{0,2}一[条个笔封份张篇]",
)
FORBIDS_EXTRAS = _cue(
    r"nothing else|leave|without|no (?:label|note|name|title|remark)|blank|empty|defaults?|do not|don['’]t",
    "不要|不用|不加|不填|不写|别[加填写]|无需|留空|保持|默认",
)
WANTS_IT_ALONE = _cue(
    "only|alone|just|nothing else|exactly|verbatim|forward|copy|digits|as (?:the|my|its|a)|format",
    "只|仅|原样|原文|一字不差|转发|复制|纯|不要[加带写]|不[加带含]|作为|[设改][为成]|格式|填",
)
PASSES_ON = _cue(
    r"send|tell|message|text|reply|let [^,.]+ know|post|comment|share|write|note|say|inform",
    "发|告诉|告知|通知|回复|说|评论|记|写",
)
RANKS = _cue(
    r"order|ordered|sort\w*|rank\w*|top|first|sequence|from \w+ to|(?:a|de)scending"
    r"|respectively|as (?:shown|listed)",
    "顺序|排|前|依次|从.+到|分别|按|第",
)
ROUNDS = _cue(
    r"round\w*|nearest|decimals?|whole|full|integer|about|approximate\w*|roughly|percent\w*",
    "四舍五入|保留|取整|整数|小数|大约|大概|约|精确|百分|%",
)
IS_ABOUT_MONEY = _cue(
    r"spen[dt]\w*|pa(?:y|id)\w*|cost\w*|amount|expens\w*|bill\w*|price|transactions?|transfer\w*",
    "钱|金额|支出|花|元|账|消费|费用",
)
REPORTS_SPEECH = _cue(
    r"(?:tell|inform|remind|know)\b[^:]* that", "告诉(?![^，。]*[:：])|告知(?![^，。]*[:：])"
)
NAMES_AN_END = _cue(
    r"make sure|so that|stop \w.* from|no longer|any ?more|get rid of", "别再|不要再|不再|确保|别让|不让"
)
BOUNDS = {
    (False, False, True): _cue(
        "over|above|(?:more|greater|higher|larger|longer) than", "(?<!不)(?:超过|大于|高于|多于)(?!或?等于)"
    ),
    (False, True, True): _cue("at least|no less than", "至少|不低于|不少于|不小于|大于或?等于"),
    (True, False, False): _cue(
        "under|below|(?:less|fewer|lower|smaller|cheaper) than",
        "(?<!不)(?:低于|小于|少于)(?!或?等于)|不到|不足",
    ),
    (True, True, False): _cue("at most|no more than|up to", "至多|不超过|不高于|不大于|小于或?等于"),
}
"""The words before a number, by whether they hold just below it, at it and just above it."""
NAMES_A_NEAR_DAY = _cue("tomorrow", "明天|明日|后天")

# On controls, and in the keys of a state.
REMARK = _cue("label|notes?|memo|remarks?|description|title|comment", "备注|标签|标题|说明|描述|名称|留言")
PROSE = _cue("content|text|body|message|comment", "内容|正文")
SEARCH = _cue("search|find", "搜索|查找")
DELETE = _cue("delete|remove|trash|clear|unfollow", "删除|移除|移出|清空")
CONFIRM = _cue("ok|done|save|confirm|submit|yes|check", "确定|确认|完成|保存")
MENU = _cue("more|menu|ellipsis|options|info|manage|edit", "更多|菜单|管理|编辑")
SETTINGS = _cue("settings|preferences|general|privacy|me|profile|account", "设置|通用|隐私|^我的?$")

QUOTED = re.compile(r"“[^”]*”|「[^」]*」|『[^』]*』|‘[^’]*’|\"[^\"]*\"|(?<![A-Za-z])'[^']*'(?![A-Za-z])")
_ABOUT_THE_SHEET = re.compile(
    r" (?:然后打开 答题卡|请把答案填进答题卡|Enter your answer in the AnswerSheet).*"
)
GIVES_AN_EXAMPLE = re.compile(
    r"(?:\be\.?\s?g\.?|\bfor (?:example|instance)\b|\bsuch as\b|\blike\b|\bexamples?\b|\bex\.|\bformat\b"
    r"|例如|比如|示例|格式|如|例)[\s:：,，]*",
    re.IGNORECASE,
)


def own_words(instruction: str) -> str:
    """What a message or a record's name says is no cue, nor is the request to fill in the AnswerSheet."""
    return QUOTED.sub("“”", _ABOUT_THE_SHEET.sub("", instruction))


def names_a_page(instruction: str, apps: Iterable[str]) -> bool:
    """ "Open Clock and ..." only says where to begin."""
    openings = "|".join(rf"(?:open|go to|打开|进入)\s*(?:the\s+)?{re.escape(app)}" for app in apps) or "$^"
    return bool(NAMES_A_PAGE.search(re.sub(openings, "", own_words(instruction), flags=re.IGNORECASE)))


def is_chinese(instruction: str) -> bool:
    return re.search("[\u4e00-\u9fff]", own_words(instruction)) is not None


HAS_A_CONDITION = re.compile(r"\b(?:if|unless|otherwise)\b|如果|要是|否则|不然|若", re.IGNORECASE)


def leaves_a_choice(instruction: str) -> bool:
    return bool(LEAVES_A_CHOICE.search(own_words(instruction)))
