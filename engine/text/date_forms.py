"""The ways in which notes write a date or a stretch of time. Every pattern here is for lower case."""

import re

from chartsift.engine.text.numbers import COUNT

TIME_UNIT = r"(?:hours?|hrs?|days?|weeks?|wks?|months?|mos?|years?|yrs?)\b"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# First month and day, and length in days.
SEASONS = {
    **{"spring": (3, 1, 92), "summer": (6, 1, 92), "fall": (9, 1, 91), "autumn": (9, 1, 91), "winter": (12, 1, 90)},
    **{"christmas": (12, 20, 10), "thanksgiving": (11, 22, 7), "easter": (3, 22, 34), "new year": (1, 1, 1)},
    **{"q1": (1, 1, 90), "q2": (4, 1, 91), "q3": (7, 1, 92), "q4": (10, 1, 92)},
}
YEAR = r"(?:19|20|21|22)\d\d"
_NO_QUANTITY = (
    r"(?![\d/%]|[.,:]\d|\s*(?:mg|mcg|g|ml|cc|iu|u|units?|k?cal\w*|hours|hrs|ppd|packs?|tabs?|tablets?|cores|nodes|pain"
    r"|murmur|systolic|sem|strength|bottles|bid|tid|daily|ng|pg|cgy|inch(?:es)?)\b)"
)
DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th)?"
LEAD = r"(?:in|since|last|this|past|until|early|late|mid|of|from|around|on|the)"
_HALF = r"(?:[\s-]*(?:and[\s-](?:a|one)[\s-]half|(?:and\s)?1/2|½))"
# "3/7", "3/52" and "3/12" are British for three days, weeks and months.
SHORT_UNITS = {"/7": "d", "/52": "w", "/12": "m"}
_SPELT_UNIT = rf"(?:{TIME_UNIT}|(?:decade|fortnight|mth|mon)s?\b)"
STRETCH = re.compile(
    rf"({COUNT})\+?({_HALF})?[\s-]*({_SPELT_UNIT}|(?<![a-z])(?<![a-z][\s-])[dwmy](?![a-z/])|/(?:7|52|12)\b)({_HALF})?"
)
_ONE_STRETCH = re.sub(r"[(](?![?])", "(?:", STRETCH.pattern)
_OR_SO = r"(?:\.|\sor\s(?:so|two|more)|\sand\s(?:a\sbit|change|some))(?=\sago)"
_STRETCHES = rf"{_ONE_STRETCH}(?:,?\s*(?:and\s)?{_ONE_STRETCH}){{0,2}}(?:{_OR_SO})?"
RANGE_JOINT = re.compile(r"\s*(?:[-–]+>?|to|through|thru|until|→)\s*")
_FORMS = {
    "iso": (
        rf"(?P<iso_year>{YEAR})(?:[-/.年 ](?=[a-z]{{3}}[a-z]*[-/. ]\d\d?\b)|[-/.年]|(?=\d{{4}}\b))"
        rf"(?P<iso_month>1[0-2]|0[1-9]|[1-9](?=[-/.月]\d)|{MONTH})"
        rf"(?:(?:[-/.月]|(?<=[a-z]) |(?<=\d{{6}}))(?P<iso_day>\d\d?)(?!\d)|(?<=[-/]\d\d){_NO_QUANTITY})"
    ),
    "numeric": (
        r"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)"
        rf"(?P<numeric_year>{YEAR}|\d\d){_NO_QUANTITY}"
    ),
    "pair": rf"(?P<pair_month>1[0-2]|0?[1-9])(?:/|[-.](?=(?:19|20)\d\d))(?P<pair_rest>{YEAR}|\d\d?){_NO_QUANTITY}"
    r"(?!(?<=/7)\sago|(?<=/[15]2)\sago)",
    "named": (
        rf"(?:(?P<day_first>{DAY}){_TH}[\s./-]*(?:of\s+)?(?![a-z.]+ \d\d?,? {YEAR}))?(?P<month>{MONTH})\.?"
        rf"(?:(?:\s+(?:the\s)?|[-/](?=\d\d?[-/]\d))(?(day_first)(?!))(?P<day_last>{DAY}){_TH}\b(?:(?=[,/]{YEAR})|{_NO_QUANTITY}))?"
        rf"(?:(?:,?\s+(?:of\s+)?|[-,/])?(?P<named_year>{YEAR}|['’]\d\d|(?<=[a-z/-])\d\d"
        rf"|(?(day_first)\d\d{_NO_QUANTITY}|(?!))|(?:last|this)\s+year)\b)?"
    ),
    "season": rf"(?P<season_name>{'|'.join(SEASONS)})\b(?:\s+(?:of\s+)?(?P<season_year>{YEAR}))?",
    "counted": (
        rf"(?P<lasting>(?:for|x)\s*(?:the\s+(?:past|last)\s+|about\s+|over\s+|almost\s+|nearly\s+)?)?"
        r"(?:(?P<over>over|more\s+than)\s+|(?P<under>less\s+than|under)\s+)?"
        rf"(?:(?P<low>{COUNT})\s*(?:-|to|or)\s*)??(?P<stretches>{_STRETCHES})"
        r"(?P<back>\s+(?:ago|back|earlier|previously|prior|before|s/p|status\s+post|post|out|after|sober|clean)\b)?"
    ),
    "years_ago": r"(?P<plural>days|weeks|months|years|yrs|decades)\s+ago",
    "postoperative": r"(?:pod|post-?\s?op(?:erative)?\s+day|hospital\s+day)\s*(?:#|no\.)?\s*(?P<days>\d\d?)\b",
    "last": r"(?P<which>last|this)\s+(?P<last_unit>week|weekend|month|year|wk|mo|yr)\b",
    "weekday": rf"(?:last|on|since|past)\s(?P<day_name>{'|'.join(WEEKDAYS)})\b"
    rf"(?!,?\s(?:\d|{MONTH}|and)|[,/]\s?\w+day)",
    "day": r"today|tonight|this\s+(?:morning|afternoon|evening|am|admission)\b|(?P<yesterday>yesterday|last\s+night)",
    "year": rf"(?P<bare_year>{YEAR})(?P<decade>'?s)?\b{_NO_QUANTITY}",
    "short_year": r"(?:(?<=')|(?<=\b(?:19|20)\d\d-)(?=1[3-9]|[2-9]))(?P<two_digits>\d\d)\b",
}
DATE = re.compile(r"(?<![\w/.])(?:" + "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items()) + ")")
