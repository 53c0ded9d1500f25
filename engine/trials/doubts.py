"""Why a verdict against a patient is left to a person, in the words that an export gives."""

from enum import StrEnum


class Doubt(StrEnum):
    FOR_SOME = "it may bind only some patients"
    CHOICE = "it may be one of several choices"
    MISFILED = "it may stand under the wrong heading"
    OWN = "it would exclude what the trial asks for"
    STOPPABLE = "the treatment could be stopped"
    GUESSED = "its limit was guessed"
    EXCEPTION = "it makes an exception"
    JUDGED = "it turns on severity or opinion"
    READ_IN_PART = "its wording was read only in part"
    NOT_MEANT = "it may not mean what the chart names"
    NOT_SO = "the chart may only offer, warn of or mention this"
    NO_UNIT = "the chart gives no unit, and in SI units it is normal"
    UNTIMELY = "the chart may speak of another time"
    DENIAL = "it rests on a denial, which may not hold"
    RECURRED = "the cancer may have come back since"
