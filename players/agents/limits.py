"""The caps on an agent's process, which it is put under before any of its code runs."""

import ctypes
import errno
import platform
import struct
import sys

MEMORY_BYTES = 1 << 30
TEMPORARY_BYTES = 64 << 20
MAX_THREADS, MAX_PROCESSES = 64, 16  # only a program may start processes
MAX_OPEN_FILES = 256

# Linux's numbers, from its headers: the audit code of each processor, and each system call's number on each.
_PROCESSORS = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
_CLONE, _CLONE3 = (56, 220), (435, 435)
_ONLY_FOR_ITSELF = {  # and not for the launcher
    **{"prlimit": (302, 261), "sched_setaffinity": (203, 122), "sched_setattr": (314, 274)},
    **{"sched_setparam": (142, 118), "sched_setscheduler": (144, 119)},
}
_FORKS = (57, 58)  # x86 alone has fork and vfork
_BARRED = {
    # Reaching into another process:
    **{"ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271)},
    **{"pidfd_getfd": (438, 438)},
    # What would outlast it, in a sandbox that another agent may have next:
    **{"setpriority": (141, 140), "ioprio_set": (251, 30), "mq_open": (240, 180)},
    # Memory that no limit counts:
    **{"memfd_create": (319, 279), "memfd_secret": (447, 447)},
    **{"shmget": (29, 194), "msgget": (68, 186), "semget": (64, 190)},
    # Parts of the kernel that no game needs:
    **{"unshare": (272, 97), "setns": (308, 268), "bpf": (321, 280), "io_uring_setup": (425, 425)},
    **{"perf_event_open": (298, 241), "userfaultfd": (323, 282)},
    **{"add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219)},
}
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 4, 22, 38, 2
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _PROCESSOR, _FIRST_ARGUMENT = 0, 4, 16  # offsets in `seccomp_data`
_ALLOW, _FAIL_WITH, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_CLONE_THREAD, _X32_CALLS = 0x10000, 0x40000000


def can_filter() -> bool:
    return sys.platform == "linux" and platform.machine() in _PROCESSORS and sys.maxsize > 2**32


def let_inspect(allowed: bool) -> None:
    """Say whether other processes of this user may read and write this one's memory."""
    if sys.platform == "linux":
        _prctl(_PR_SET_DUMPABLE, allowed)


def confine(alone: bool, sandboxed: bool) -> None:
    """Cap this process for good. One that is `alone` can start no other, so its time and memory are all that count."""
    import resource  # Windows has none

    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: MAX_OPEN_FILES, resource.RLIMIT_FSIZE: TEMPORARY_BYTES}
    if sys.platform == "linux":  # elsewhere, memory is only watched
        limits[resource.RLIMIT_DATA] = MEMORY_BYTES
        if alone:
            limits[resource.RLIMIT_AS] = 4 * MEMORY_BYTES  # runtimes reserve much that they never use
        if sandboxed:  # outside one, this would count all of the user's threads
            limits[resource.RLIMIT_NPROC] = 4 * MAX_THREADS
    elif alone:
        limits[resource.RLIMIT_NPROC] = 0
    for kind, wanted in limits.items():
        most = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (wanted if most == resource.RLIM_INFINITY else min(wanted, most),) * 2)
    if can_filter():
        steps = _filter(alone)
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _filter(alone: bool) -> list[tuple[int, int, int, int]]:
    """A seccomp program. A step is an operation, the steps to skip if it holds and if it does not, and a number."""
    column = list(_PROCESSORS).index(platform.machine())

    def fail(call: int, error: int, test: int = _IF_EQUAL) -> list[tuple[int, int, int, int]]:
        return [(test, 0, 1, call), (_RETURN, 0, 0, _FAIL_WITH | error)]

    def only_if(call: int, test: int, value: int, error: int) -> list[tuple[int, int, int, int]]:
        verdicts = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _FAIL_WITH | error)
        return [(_IF_EQUAL, 0, 4, call), (_LOAD, 0, 0, _FIRST_ARGUMENT), (test, 0, 1, value), *verdicts]

    steps = [(_LOAD, 0, 0, _PROCESSOR), (_IF_EQUAL, 1, 0, _PROCESSORS[platform.machine()]), (_RETURN, 0, 0, _KILL)]
    steps += [(_LOAD, 0, 0, _NUMBER), *fail(_X32_CALLS, errno.ENOSYS, _IF_AT_LEAST)]
    steps += [step for numbers in _BARRED.values() for step in fail(numbers[column], errno.ENOSYS)]
    for numbers in _ONLY_FOR_ITSELF.values():
        steps += only_if(numbers[column], _IF_EQUAL, 0, errno.EPERM)
    if alone:
        steps += fail(_CLONE3[column], errno.ENOSYS)  # its flags cannot be read; the C library falls back on clone
        steps += only_if(_CLONE[column], _IF_ANY_BIT, _CLONE_THREAD, errno.EAGAIN)
        steps += [step for call in _FORKS if column == 0 for step in fail(call, errno.EAGAIN)]
    return [*steps, (_RETURN, 0, 0, _ALLOW)]


def _prctl(option: int, second: int, third: int = 0) -> None:
    if ctypes.CDLL(None, use_errno=True).prctl(option, *map(ctypes.c_ulong, (second, third, 0, 0))):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")
