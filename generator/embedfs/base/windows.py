"""What Python's `os` does not offer on Windows."""

from __future__ import annotations

import sys

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateFileW.restype = wintypes.HANDLE

    _READ_ATTRIBUTES = 0x80
    _SHARE_ALL = 7
    _OPEN_EXISTING = 3
    _DIRECTORIES_AND_LINKS_TOO = 0x02000000 | 0x00200000
    _INVALID_HANDLE = wintypes.HANDLE(-1).value
    _FILE_BASIC_INFO = 0
    _EXCLUSIVE_LOCK = 2
    _TICKS_BEFORE_1970 = 116_444_736_000_000_000  # Windows counts in 100 ns from 1601

    class _BasicInfo(ctypes.Structure):
        """FILE_BASIC_INFO."""

        _fields_ = [
            *((name, ctypes.c_int64) for name in ("created", "accessed", "written", "changed")),
            ("attributes", wintypes.DWORD),
        ]

    def change_time(path: str) -> int:
        """In nanoseconds since 1970. On Windows `st_ctime` is the creation time instead."""
        opened = _kernel.CreateFileW(
            path,
            _READ_ATTRIBUTES,
            _SHARE_ALL,
            None,
            _OPEN_EXISTING,
            _DIRECTORIES_AND_LINKS_TOO,
            None,
        )
        if opened == _INVALID_HANDLE:
            raise ctypes.WinError(ctypes.get_last_error())
        handle, info = wintypes.HANDLE(opened), _BasicInfo()
        try:
            if not _kernel.GetFileInformationByHandleEx(
                handle, _FILE_BASIC_INFO, ctypes.byref(info), ctypes.sizeof(info)
            ):
                raise ctypes.WinError(ctypes.get_last_error())
        finally:
            _kernel.CloseHandle(handle)
        return int((info.changed or info.written) - _TICKS_BEFORE_1970) * 100  # FAT has none

    def lock_file(descriptor: int) -> None:
        """Waits for as long as it takes, while msvcrt.locking() gives up after ten seconds."""
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
        from_the_start = (ctypes.c_uint64 * 4)()  # an OVERLAPPED that is all zeros
        if not _kernel.LockFileEx(handle, _EXCLUSIVE_LOCK, 0, 1, 0, from_the_start):
            raise ctypes.WinError(ctypes.get_last_error())

else:

    def change_time(path: str) -> int:
        raise OSError("only Windows needs this")
