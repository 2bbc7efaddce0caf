"""qsub, bsub, qdel and bkill, as far as their manuals bear on us: stand_in.py NAME ARGUMENTS."""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

name, *arguments = sys.argv[1:]
home, options = Path(os.environ["STAND_IN"]), " ".join(arguments[:-1])
number = 4700 + os.getpid()
with (home / "calls").open("a") as calls:
    print(json.dumps([name, number, arguments]), file=calls)


def submit(environment, addresses=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (addresses, addresses))

    if not (home / "hold").exists():
        with (home / f"{number}.log").open("w") as log:
            how = {"stdout": log, "stderr": log, "preexec_fn": addresses and limit}
            subprocess.Popen(arguments[-1:], env=environment, cwd=home, start_new_session=True, **how)


if name == "qsub":  # it exports no variable without -V or -v
    addresses = re.search(r"h_vmem=(\d+)M", options)
    submit({"PATH": "/usr/bin:/bin", "HOME": str(home)}, addresses and int(addresses[1]) * 2**20)
    print(
        f"{number}.server"
        if "select=" in options
        else number
        if "-terse" in options
        else f"Your job {number}"
    )
elif name == "bsub":
    submit(os.environ)
    print(f"Job <{number}> is submitted to default queue <normal2>.")
