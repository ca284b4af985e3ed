"""Settings for training that follow from the machine."""

import ctypes
import functools
import os
import platform

import torch

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _MADV_HUGEPAGE = -1, -4, 14


@functools.cache
def has_bfloat16(device: str) -> bool:
    """Say whether the device computes in bfloat16 itself. Emulating it is slower than float32."""
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities() if device == "cpu" else {}
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return bool(native) and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


@functools.cache
def tune_cpu() -> None:
    """Keep freed memory for the next batch, in huge pages, and keep few compiled kernels.

    Keeping memory is safe only if batches have a bounded set of shapes, as in `models.layout`.
    """
    # A kernel takes 0.3 ms to compile but 0.3 MB to keep, in oneDNN's cache or in torch's own.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_MAX, 0)
    libc.mallopt(_M_TRIM_THRESHOLD, -1)
    # Grow the heap once and hand it back. It stays marked, and costs nothing until it is used.
    page = os.sysconf("SC_PAGE_SIZE")
    size = min(16 << 30, page * os.sysconf("SC_PHYS_PAGES") // 2)
    libc.malloc.restype = ctypes.c_void_p
    if start := libc.malloc(ctypes.c_size_t(size)):
        libc.madvise(ctypes.c_void_p(start - start % page), ctypes.c_size_t(size), _MADV_HUGEPAGE)
        libc.free(ctypes.c_void_p(start))
