"""What is remembered from one start to the next: the theme, the reviewer's name and the recent projects."""

import getpass
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

RECENT_PROJECTS = 7


class Preferences(msgspec.Struct):
    dark: bool = True
    reviewer: str = ""
    recent: list[str] = []

    @classmethod
    def load(cls) -> "Preferences":
        try:
            return msgspec.json.decode(_path().read_bytes(), type=cls)
        except (OSError, msgspec.DecodeError):
            return cls()

    @property
    def reviewer_or_login(self) -> str:
        return self.reviewer or getpass.getuser()

    def opened(self, project: Path) -> None:
        self.recent = list(dict.fromkeys([str(project.resolve()), *self.recent]))[:RECENT_PROJECTS]
        self.save()

    def save(self) -> None:
        # A read-only home folder is no reason to stop a review.
        with suppress(OSError):
            _path().parent.mkdir(parents=True, exist_ok=True)
            _path().write_bytes(msgspec.json.encode(self))


def _path() -> Path:
    return platformdirs.user_state_path("chartsift") / "preferences.json"
