"""What went where, for a privacy office."""

from collections.abc import Sequence

from chartsift.store.models.usage import PatientSent, Transfer
from chartsift.store.report.tables import number
from chartsift.tui.display import one_line
from chartsift.tui.views.grid import Grid


def transfers_grid(transfers: Sequence[Transfer]) -> Grid:
    columns = ["Run", "Host", "Model", "Patients", "Calls", "Tokens in", "out", "From (UTC)", "To"]
    grid = Grid("What was sent", columns, caption="" if transfers else "Nothing has been sent to a model.")
    for sent in transfers:
        where = sent.run, sent.host + (f" via {sent.proxy}" if sent.proxy else ""), sent.model
        counts = [number(count) for count in (sent.patients, sent.calls, sent.prompt_tokens, sent.reply_tokens)]
        if sent.estimated:
            grid.caption = "~ marks tokens that were estimated, as the server gave no count."
            counts[2:] = (count._replace(text=f"~{count}") for count in counts[2:])
        grid.rows.append([*map(one_line, where), *counts, one_line(sent.started_at), one_line(sent.ended_at)])
    return grid


def patients_sent_grid(patients: Sequence[PatientSent]) -> Grid:
    rows = [[*map(one_line, (p.patient_id, p.host, p.model, p.first_at, p.last_at)), number(p.calls)] for p in patients]
    return Grid("Whose text was sent", ["Patient", "Host", "Model", "From (UTC)", "To", "Calls"], rows)
