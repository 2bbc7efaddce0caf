"""One job in a process of its own, as under --sdm conda. The argument is a file that describes the job."""

import json
import signal
import sys
from pathlib import Path

signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C then ends this process without a traceback
request = json.loads(Path(sys.argv[1]).read_bytes())
sys.path.append(request["package"])  # last, so that the environment's own libraries are the ones used

from rocequiv.jobs.environment import record_environment  # noqa: E402
from rocequiv.jobs.job import run_step  # noqa: E402
from rocequiv.jobs.workers import end_with  # noqa: E402

end_with(request["parent"])
inputs, outputs, key, log = request["job"]
record_environment(outputs[0])
try:
    run_step(inputs, outputs, key, log)
except Exception:
    sys.exit(1)  # the cause is in the job's log, from where it is shown once
