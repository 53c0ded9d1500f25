"""Driving the app in a real pseudo-terminal, and timing its paints."""

import fcntl
import os
import pty
import select
import signal
import struct
import subprocess
import termios
import time
from contextlib import contextmanager

SECONDS_BETWEEN_KEYS, SECONDS_OF_QUIET = 0.15, 0.03


class Terminal:
    def __init__(self, handle):
        self._handle = handle

    def wait_for(self, text):
        """When the text was painted. It returns once the screen is still."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._handle], [], [], 60)[0]:
                raise TimeoutError(text)
            seen += os.read(self._handle, 1 << 16)
        painted = time.perf_counter()
        while select.select([self._handle], [], [], SECONDS_OF_QUIET)[0]:
            os.read(self._handle, 1 << 16)
        return painted

    def time_key(self, key, text):
        """Seconds until the text is painted."""
        time.sleep(SECONDS_BETWEEN_KEYS)
        pressed = time.perf_counter()
        os.write(self._handle, key.encode())
        return self.wait_for(text) - pressed


@contextmanager
def running(command, **options):
    process = subprocess.Popen(command, start_new_session=True, **options)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def terminal(*command):
    near, far = pty.openpty()
    fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
    with running(command, stdin=far, stdout=far, stderr=far, env={**os.environ, "TERM": "xterm-256color"}):
        yield Terminal(near)
    os.close(near)
    os.close(far)


def seconds_to_open(*command):
    started = time.perf_counter()
    with terminal(*command) as screen:
        return screen.wait_for("1 of ") - started
