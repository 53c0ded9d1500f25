"""Single facts about a project, by name."""

from chartsift.store.project import Project


def get_property(project: Project, name: str) -> str | None:
    row = project.execute("select value from properties where name = ?", [name]).fetchone()
    return str(row[0]) if row else None


def set_property(project: Project, name: str, value: str) -> None:
    with project.transaction():
        project.execute("insert or replace into properties values (?, ?)", [name, value])
