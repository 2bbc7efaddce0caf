"""The `rocequiv` command."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rocequiv._base.errors import InputError, explanation
from rocequiv._base.questions import Ambiguous
from rocequiv.cli.arguments import parse_arguments
from rocequiv.jobs.signals import INTERRUPTED
from rocequiv.jobs.workers import prepare_process


def main(argv: Sequence[str] | None = None) -> int:
    """Return the exit status: 0, 2 for bad input or configuration, and 1 for any other failure."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As standard error does, where the locale lacks a letter.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = parse_arguments(words)
    if argv is None:  # the process is ours alone
        prepare_process()
    try:
        status = import_module(f"rocequiv.cli.{arguments.command}").main(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `rocequiv measures | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Ambiguous as error:
        from rocequiv.cli.questions import message

        print(message(error, words), file=sys.stderr)
        return 2
    except (InputError, OSError, MemoryError) as error:
        print(explanation(error), file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print(INTERRUPTED, file=sys.stderr)
        return 1
