"""Two process-wide settings, without which readings are slower and memory grows with every new article."""

import ctypes
import os
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
KERNELS_KEPT = "96"  # oneDNN keeps one for each shape, a thousand by default, and our shapes seldom come again


def tune_memory() -> None:
    for cache in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
        os.environ.setdefault(cache, KERNELS_KEPT)
    if platform.libc_ver()[0] != "glibc":
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(M_ARENA_MAX, 1)  # each job has a new thread, and each arena would keep its own freed memory
    if "MALLOC_TRIM_THRESHOLD_" not in os.environ:
        # By default each large tensor is mapped afresh, and a sixth of a reading goes on page faults.
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)
