"""Locks that the operating system frees when their process dies."""

import errno
import sys
from typing import IO, Any

_NOT_SUPPORTED = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


def lock_file(file: IO[Any], *, wait: bool) -> None:
    """Lock an open file until it is closed. Without `wait`, raise BlockingIOError if it is locked already.

    Where there are no locks, as on some Lustre mounts, this does nothing. A marker file would be worse:
    after a kill, it would keep the other nodes out for good.
    """
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _NOT_SUPPORTED:
            raise
