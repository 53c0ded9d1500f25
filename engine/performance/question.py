"""The built-in question about performance status."""

from chartsift.engine.questions.question import Unit, Variable, variable_question

PERFORMANCE_STATUS = "performance status"
GRADES = ("0", "1", "2", "3", "4", "5")

_WORDING = "What is the patient's ECOG performance status in this note?"
ECOG = variable_question(
    Variable("ECOG", _WORDING, PERFORMANCE_STATUS, GRADES, True, ("ecog", "ps", "ecogps")), Unit.NOTE
)
