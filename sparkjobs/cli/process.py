"""Tunes the command's own process for short runs on large arrays. A program that imports citemill is left alone."""

import atexit
import ctypes
import gc
import platform

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def tune_process() -> None:
    # Importing the libraries makes some hundreds of thousands of objects, and none of them is garbage.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if platform.libc_ver()[0] == "glibc":
        # As for Spark's workers: otherwise each large array goes back to the kernel, and the next is paged in afresh.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 256 << 20)
