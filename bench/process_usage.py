"""What a Linux process uses, for `scale` and `torture`."""
from __future__ import annotations

import ctypes
import time
from pathlib import Path


def cpu_s(pid: int) -> float:
    """Its CPU time, threads that have ended included."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, f"process {pid} has no CPU clock")
    return time.clock_gettime(clock.value)


def status(pid: int, field: str) -> int:
    """A number from /proc/PID/status. Sizes are in KiB."""
    return int(Path(f"/proc/{pid}/status").read_text().split(f"\n{field}:")[1].split()[0])
