"""Loading a MedCAT model pack, as it now is on the disk."""

import os
from functools import lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any
from zipfile import ZipFile, is_zipfile

from chartsift.engine.errors import ChartsiftError

# MetaCAT and RelCAT need torch, and chartsift reads negation and time itself.
_VERSION_1_ADDONS = ("meta_", "rel_")
# MedCAT takes an empty list to mean all.
_NO_ADDONS = [SimpleNamespace(addon_type="none")]


def fingerprint(pack: Path) -> str:
    """Changes when the pack does. MedCAT's own hash is of little more than its numbers of concepts and names."""
    if is_zipfile(pack):
        with ZipFile(pack) as archive:
            files = [(file.filename, file.file_size, file.CRC) for file in archive.infolist()]
    else:
        found = ((str(file.relative_to(pack)), file.stat()) for file in pack.rglob("*") if file.is_file())
        files = [(name, status.st_size, status.st_mtime_ns) for name, status in found]
    return sha256(repr(sorted(files)).encode()).hexdigest()[:8]


def load_pack(pack: Path) -> Any:
    """A pack is a pickle, so loading it runs its code."""
    prepare_import()
    if not pack.exists():
        raise ChartsiftError(f"There is no MedCAT model pack at {pack}")
    return _load(pack, fingerprint(pack))


@lru_cache(maxsize=1)
def _load(pack: Path, version: str) -> Any:
    from medcat.cat import CAT

    try:
        folder = pack if pack.is_dir() else _unzipped(pack, version)
        return CAT.load_model_pack(str(folder), keep_addons_of_types=_NO_ADDONS)
    except Exception as error:
        raise ChartsiftError(
            f"MedCAT could not load {pack} as a model pack ({type(error).__name__}: {error})"
        ) from error


def _unzipped(pack: Path, version: str) -> Path:
    """MedCAT would use any folder of the zip's name, even one from an earlier zip or left half written."""
    folder = pack.with_name(f"{pack.stem}-{version}")
    if not folder.exists():
        with ZipFile(pack) as archive, TemporaryDirectory(dir=pack.parent, prefix=".chartsift-") as scratch:
            names = [name for name in archive.namelist() if not name.startswith(_VERSION_1_ADDONS)]
            archive.extractall(Path(scratch, "pack"), names)
            try:
                Path(scratch, "pack").rename(folder)
            except OSError:
                # Another worker may have finished first.
                if not folder.exists():
                    raise
    return folder


def prepare_import() -> None:
    if not find_spec("medcat"):
        raise ChartsiftError("MedCAT is not installed. In the clone, run: pip install '.[medcat]'")
    # Unless told, MedCAT asks PyPI for its latest version when it is imported.
    os.environ["MEDCAT_DISABLE_VERSION_CHECK"] = "true"
