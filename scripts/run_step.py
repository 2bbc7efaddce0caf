"""One job in a process of its own, as under --sdm conda. The argument is a file that describes the job."""

import json
import sys
from pathlib import Path

request = json.loads(Path(sys.argv[1]).read_bytes())
sys.path.append(request["package"])  # last, so that the environment's own libraries are the ones used

from rocequiv.jobs.workers import end_with, run_step  # noqa: E402

end_with(request["parent"])
try:
    run_step(*request["job"])
except Exception:
    sys.exit(1)  # the cause is in the job's log, from where it is shown once
