"""The built-in question about performance status."""

from chartsift.engine.questions.question import BuiltinVariable, Unit, variable_question

PERFORMANCE_STATUS = "performance status"
GRADES = ("0", "1", "2", "3", "4", "5")

_WORDING = "What is the patient's ECOG performance status in this note?"
ECOG = variable_question(
    BuiltinVariable(
        "ECOG", _WORDING, choices=GRADES, ordered=True, measure=PERFORMANCE_STATUS, prefixes=("ecog", "ps", "ecogps")
    ),
    Unit.NOTE,
)
