"""Kernel confinement on Linux: resource limits, capabilities, Landlock and seccomp.

A confined process can compute, start threads, read its tables and the installed libraries, and
use the pipes that it already holds. It can create or change no file anywhere.
"""

import ctypes
import errno
import os
import signal
import sys
import sysconfig
from functools import cache
from pathlib import Path

from tools.sandbox.limits import MB

SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo")
# The numeric libraries size their thread pools and buffers from these.
MACHINE_FACTS = (
    "/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo",
    "/proc/self/cgroup", "/proc/self/maps", "/proc/self/statm", "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
)  # fmt: skip

# Whatever is not listed fails. That covers what Landlock does not, such as chmod and utime.
SYSTEM_CALLS = (
    "read", "readv", "pread64", "preadv", "write", "writev", "lseek", "close", "fadvise64",
    "stat", "lstat", "fstat", "newfstatat", "statx", "access", "faccessat", "faccessat2",
    "readlink", "readlinkat", "getdents64", "getcwd", "poll", "ppoll", "select", "pselect6",
    "brk", "mmap", "munmap", "mremap", "mprotect", "madvise", "membarrier",
    "futex", "rseq", "set_robust_list", "sched_yield", "sched_getaffinity", "getcpu",
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
    "clock_gettime", "clock_getres", "clock_nanosleep", "nanosleep", "gettimeofday", "time",
    "getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrandom", "getrusage",
    "times", "sysinfo", "uname", "exit", "exit_group",
)  # fmt: skip
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1
CAPABILITY_VERSION = 0x20080522
CAP_READ_ANY_OWNER = 0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH


@cache
def available() -> bool:
    if sys.platform != "linux":
        return False
    try:
        import landlock
        import pyseccomp

        _clear_errno()
        return bool(landlock.landlock_abi_version() >= 1 and pyseccomp.get_api() >= 2)
    except (ImportError, OSError, RuntimeError):
        return False


def package_folders() -> list[str]:
    """Not all of `sys.path`: a checkout is on it, and holds `.env`."""
    return [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]


def confine(tables: Path, memory_mb: int) -> None:
    """Confine this process for good. It must have one thread, as it has just after a fork."""
    libc = ctypes.CDLL(None, use_errno=True)
    _limit_resources(memory_mb)
    _drop_capabilities(libc)
    _check_status(libc.prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)))
    _limit_files(tables)
    _limit_system_calls()


def _limit_resources(memory_mb: int) -> None:
    import resource

    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, wanted in {
        resource.RLIMIT_AS: mapped + memory_mb * MB,
        resource.RLIMIT_FSIZE: 0,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 256,
    }.items():
        hard = resource.getrlimit(kind)[1]
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (limit, limit))


def _drop_capabilities(libc: ctypes.CDLL) -> None:
    """Root keeps only its right to read libraries that another user installed."""
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    held = (ctypes.c_uint32 * 6)()
    _check_status(libc.capget(header, held))
    kept = held[0] & CAP_READ_ANY_OWNER
    _check_status(libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))


def _limit_files(tables: Path) -> None:
    from landlock import FSAccess, Ruleset

    python = [sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
    folders = [str(tables), *package_folders(), *python, *SYSTEM_LIBRARIES]
    _clear_errno()
    rules = Ruleset()
    rules.allow(
        *(path for path in folders if os.access(path, os.F_OK)),
        rules=FSAccess.READ_FILE | FSAccess.READ_DIR,
    )
    rules.allow(
        *(path for path in MACHINE_FACTS if os.access(path, os.F_OK)), rules=FSAccess.READ_FILE
    )
    rules.apply()


def _limit_system_calls() -> None:
    import fcntl
    import termios

    import pyseccomp
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

    rules = pyseccomp.SyscallFilter(ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS:
        rules.add_rule(ALLOW, name)
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    rules.add_rule(ALLOW, "open", Arg(1, MASKED_EQ, writing, 0))
    rules.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, writing, 0))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # A filter cannot see the flags of clone3. Told that it is missing, libc uses clone.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # Other commands can take locks, or have signals sent to another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for command in (termios.FIOCLEX, termios.TCGETS):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, command))
    rules.load()


def _clear_errno() -> None:
    """The landlock package takes any errno, even a stale one, for failure."""
    ctypes.set_errno(0)


def _check_status(status: int) -> None:
    if status != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
