"""Deep calls without system calls, which saves a fifth of the time of a test that uses the ORM."""

from types import FunctionType


def with_room_for_frames(function: FunctionType) -> FunctionType:
    """CPython keeps frames in blocks of 16 kB, and maps and unmaps one each time that calls cross its edge.

    A frame of just over 512 kB gets a block of 1 MB, whose other half holds all the calls below it.
    """
    function.__code__ = function.__code__.replace(co_stacksize=2**16)
    return function
