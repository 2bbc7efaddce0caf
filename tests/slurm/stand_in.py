"""qsub, bsub, qdel and bkill, as far as their manuals concern us: stand_in.py NAME ARGUMENTS.

Files in the folder $STAND_IN steer them. With `hold`, no job starts. With `refuse`, none is accepted.
"""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

HOME = Path(os.environ.get("STAND_IN", "."))


def value_of(option, arguments):
    return arguments[arguments.index(option) + 1] if option in arguments else None


def start(command, output, environment, addresses=None):
    def limit():
        if addresses:
            resource.setrlimit(resource.RLIMIT_AS, (addresses, addresses))

    if not (HOME / "hold").exists():
        with output.open("a") as log:
            subprocess.Popen(
                command,
                env=environment,
                cwd=HOME,
                start_new_session=True,
                stdout=log,
                stderr=log,
                preexec_fn=limit,
            )


def qsub(number, arguments):
    script = arguments[-1]
    is_pbs = any(argument.startswith("select=") for argument in arguments)
    # Unless told otherwise, it writes .o and .e files into the folder from which it was called.
    place = Path(value_of("-o", arguments) or ".")
    output = place / f"{Path(script).name}.o{number}" if place.is_dir() else place
    if value_of("-j", arguments) != ("oe" if is_pbs else "y"):
        Path(f"{Path(script).name}.e{number}").touch()
    # SGE ignores the script's first line and takes the queue's shell. csh fails on Snakemake's `export`.
    shell = "/bin/sh" if is_pbs else value_of("-S", arguments) or "/bin/false"
    megabytes = re.search(r"h_vmem=(\d+)M", " ".join(arguments))
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(HOME)}  # it exports no variable without -V or -v
    if "PYTHONPATH" in os.environ:  # which only says where the code under test is
        environment["PYTHONPATH"] = os.environ["PYTHONPATH"]
    start([shell, script], output, environment, int(megabytes[1]) * 2**20 if megabytes else None)
    if is_pbs:
        print(f"{number}.server")
    else:
        print(number if "-terse" in arguments else f"Your job {number}")


def bsub(number, arguments):
    start([arguments[-1]], Path(value_of("-o", arguments).replace("%J", str(number))), os.environ)
    print(f"Job <{number}> is submitted to default queue <normal2>.")


def main(name, *arguments):
    number = 4700 + os.getpid()
    with (HOME / "calls").open("a") as calls:
        print(json.dumps([name, number, arguments]), file=calls)
    if (HOME / "refuse").exists():
        print("No such queue. Job not submitted.", file=sys.stderr)
        sys.exit(255)
    if name == "qsub":
        qsub(number, arguments)
    elif name == "bsub":
        bsub(number, arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
