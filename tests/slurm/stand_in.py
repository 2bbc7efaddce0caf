"""qsub, bsub, qdel and bkill, as far as their manuals bear on us: stand_in.py NAME ARGUMENTS."""

import json
import os
import re
import resource
import subprocess
import sys
from pathlib import Path


def start(script, home, environment, addresses=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (addresses, addresses))

    if not (home / "hold").exists():
        with (home / "job.log").open("a") as log:
            how = {"stdout": log, "stderr": log, "preexec_fn": addresses and limit}
            subprocess.Popen([script], env=environment, cwd=home, start_new_session=True, **how)


def main(name, *arguments):
    home, options, number = Path(os.environ["STAND_IN"]), " ".join(arguments[:-1]), 4700 + os.getpid()
    with (home / "calls").open("a") as calls:
        print(json.dumps([name, number, arguments]), file=calls)
    if name == "qsub":  # it exports no variable without -V or -v
        addresses = re.search(r"h_vmem=(\d+)M", options)
        bare = {"PATH": "/usr/bin:/bin", "HOME": str(home)}
        start(arguments[-1], home, bare, addresses and int(addresses[1]) * 2**20)
        print(
            f"{number}.server"
            if "select=" in options
            else number
            if "-terse" in options
            else f"Your job {number}"
        )
    elif name == "bsub":
        start(arguments[-1], home, os.environ)
        print(f"Job <{number}> is submitted to default queue <normal2>.")


if __name__ == "__main__":
    main(*sys.argv[1:])
