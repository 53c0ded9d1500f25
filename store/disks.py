"""What the disk under a project allows."""

import os
from functools import cache
from pathlib import Path

import psutil

# A list of local kinds, so that a kind which is not known here is taken for a share.
_LOCAL = {
    *("ext2", "ext3", "ext4", "xfs", "btrfs", "bcachefs", "zfs", "f2fs", "tmpfs", "overlay", "ecryptfs"),
    *("apfs", "hfs", "ufs", "ntfs", "ntfs3", "refs", "vfat", "fat32", "exfat"),
}


@cache
def is_local(folder: Path) -> bool:
    """Whether all who use the folder share this machine's memory, as SQLite's write-ahead log requires."""
    above = [disk for disk in psutil.disk_partitions(all=True) if folder.is_relative_to(disk.mountpoint)]
    # Of two mounts at one place, the later hides the earlier.
    disk = max(reversed(above), key=lambda disk: len(disk.mountpoint), default=None)
    return disk is not None and disk.fstype.lower() in _LOCAL and "remote" not in disk.opts.split(",")


def is_writable(file: Path) -> bool:
    """SQLite keeps its journal beside the file."""
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def read_only_address(file: Path) -> str:
    """The URI by which SQLite reads a file, and any log beside it, without making a file of its own."""
    log, index, journal = (Path(f"{file}-{suffix}").exists() for suffix in ("wal", "shm", "journal"))
    if log and not index:
        return f"{file.as_uri()}?mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"
    return f"{file.as_uri()}?{'mode=ro' if log or journal else 'immutable=1'}"
