"""Whether a project has changed since it was last read."""

from chartsift.store.project import Project


def revision(project: Project) -> tuple[int, int]:
    """The same, on one connection, for as long as no one writes."""
    return project.count("pragma data_version"), project.connection.total_changes
