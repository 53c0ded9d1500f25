"""Load real eligibility sections, and report the share of their criteria that the rules understand.

    python benchmarks/trials.py --shared DIR [--unread]

The trials are split in two halves by id. `--unread` lists the commonest words not understood in the development half
alone, so that the held-out half stays unread.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from accuracy import HALVES, half_of

from chartsift.store.project import Project
from chartsift.store.trials.protocols import list_trials
from chartsift.store.workflows.questions.add_questions import add_questions
from chartsift.store.workflows.runs.pipeline import screening_plan
from chartsift.store.workflows.trials.columns import trial_columns


def main(shared: Path, unread: bool) -> None:
    files = sorted((shared / "data/trials").iterdir())
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch, "trials.db"), create=True) as project:
        for file in files:
            add_questions(project, str(file))
        read = {}
        for trial in list_trials(project):
            criteria = [column.question.criterion() for column in trial_columns(project, trial) if column.is_item]
            read[trial.id] = screening_plan(project, criteria).screener().criteria
    print(f"{len(read)} trials loaded; {sum(not criteria for criteria in read.values())} list no criteria")
    groups = {file.stem: [file.stem] for file in files if file.stem in read}
    groups |= {half: [id_ for id_ in read if half_of(id_) == half] for half in HALVES} | {"whole": list(read)}
    print(f"{'':13}{'criteria':>9}{'understood':>12}{'inclusions':>12}{'exclusions':>12}{'in part':>9}")
    for name, ids in groups.items():
        criteria = [criterion for id_ in ids for criterion in read[id_]]
        shares = [
            _share([not criterion.unread for criterion in criteria if role in ("", criterion.role)])
            for role in ("", "inclusion", "exclusion")
        ]
        in_part = _share([bool(criterion.unread) and any(criterion.leaves()) for criterion in criteria])
        print(f"{name:13}{len(criteria):9,}{''.join(f'{share:12.1%}' for share in shares)}{in_part:9.1%}")
    if unread:
        words = Counter(word.lower() for id_ in groups[HALVES[0]] for each in read[id_] for word in each.unread)
        print(*(f"{count:5} {word}" for word, count in words.most_common(100)), sep="\n")


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, required=True)
    parser.add_argument("--unread", action="store_true")
    given = parser.parse_args()
    main(given.shared, given.unread)
