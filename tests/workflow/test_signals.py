"""A signal may come between any two instructions. Here it comes at the worst ones."""

import os
import signal
import subprocess
import sys

import pytest
from running import ENDLESS, run, settings, tables

PROGRAM = """
import asyncio, os, queue, signal, sys, threading, time
from pathlib import Path
from rocequiv.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)  # tests in the background inherit it ignored
folder = Path(sys.argv[1])

def interrupt(*_):
    os.kill(os.getpid(), signal.{signal})
    time.sleep(0.5)

class Garbage:
    __del__ = interrupt

def once_before(owner, name, action, when):
    usual, done = getattr(owner, name), []
    def method(*arguments, **named):
        if not done and when(*arguments):
            done.append(True)
            action()
        return usual(*arguments, **named)
    setattr(owner, name, method)

def scheduling(*_):
    return threading.current_thread() is threading.main_thread() and any(folder.glob("work/score-*"))

def starting_a_task(handle):
    return "TaskStepMethWrapper" in repr(handle) and scheduling()

{moment}
status = main(["run", "-o", *sys.argv[1:]])
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
sys.exit(status)
"""
MOMENTS = {
    "with the log's lock held": "once_before(queue.Queue, '_put', interrupt, scheduling)",
    "as a task leaves its queue": "once_before(asyncio.Handle, '_run', interrupt, starting_a_task)",
    "in a finalizer, which hides errors": "once_before(asyncio.Runner, 'run', Garbage, scheduling)",
}


def signalled(moment, number, table, folder, *arguments):
    program = PROGRAM.format(moment=moment, signal=number)
    command = [sys.executable, "-c", program, folder, table, *arguments]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        output = process.communicate(timeout=120)[1]
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
    return process.returncode, output


def interrupted(moment, number, table, folder, *arguments):
    status, output = signalled(moment, number, table, folder, *arguments)
    assert status == 1 and "The same command finishes" in output, output
    assert output.count("Interrupted.") == 1 and "Traceback" not in output, output
    assert not (folder / "pairs.tsv").exists()


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_stops_the_run_wherever_the_scheduler_is(first_run, tmp_path, moment):
    interrupted(MOMENTS[moment], "SIGINT", first_run.table, tmp_path, *settings())
    run(first_run.table, tmp_path, *settings())
    assert tables(tmp_path) == tables(first_run.folder)


def test_a_worker_that_starts_just_after_the_signal_is_stopped_too(first_run, tmp_path):
    moment = """
from loky import ProcessPoolExecutor
from rocequiv.jobs.workers import Pool, pool

def is_pair(outputs):
    return "work/pair-" in outputs[0]

once_before(Pool, "_in_a_worker", pool.close, lambda *job: is_pair(job[2]))
once_before(ProcessPoolExecutor, "submit", interrupt, lambda *job: is_pair(job[4]))
"""
    interrupted(moment, "SIGTERM", first_run.table, tmp_path, "-c", "2", *ENDLESS)


def test_ctrl_c_draws_no_traceback_from_a_worker_that_is_starting(first_run, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("""
import os, signal, sys
if "loky.backend.popen_loky_posix" in sys.orig_argv:
    try:
        os.kill(os.getpid(), signal.SIGINT)
    except KeyboardInterrupt:
        print("Traceback", file=sys.stderr, flush=True)
    os.kill(os.getppid(), signal.SIGINT)
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    interrupted("", "SIGINT", first_run.table, tmp_path / "out", "-c", "2", *ENDLESS)


def test_a_second_ctrl_c_ends_the_command_at_once(first_run, tmp_path):
    twice = "once_before(asyncio.Runner, 'run', lambda: [interrupt(), interrupt()], scheduling)"
    status, output = signalled(twice, "SIGINT", first_run.table, tmp_path, *settings())
    assert status == -signal.SIGINT, output
