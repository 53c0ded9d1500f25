"""The schema, as numbered SQL files. They are append-only, and a project's format is the number of its last one."""

import json
import sqlite3
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"SIFT")
_STEPS = sorted(Path(__file__).parent.glob("*.sql"))
FORMAT = len(_STEPS)


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the missing steps, inside the caller's transaction."""
    # Slow to import beside pandas, and needed only when a project is made or upgraded.
    import sqlite_utils

    from chartsift.engine.study.vital_status import death_in

    connection.create_function("death_in", 1, lambda cells: json.dumps(death_in(json.loads(cells)), default=str))
    migrations = sqlite_utils.Migrations("chartsift")
    for step in _STEPS:

        @migrations(name=step.stem)
        def apply(database: sqlite_utils.Database, step: Path = step) -> None:
            database.executescript(step.read_text("utf-8"))

    migrations.apply(sqlite_utils.Database(connection, recursive_triggers=False, execute_plugins=False))
    connection.execute(f"pragma application_id = {APPLICATION_ID}")
    connection.execute(f"pragma user_version = {FORMAT}")
