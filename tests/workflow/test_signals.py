"""A signal may come between any two instructions. Here it comes at the worst ones."""

import os
import signal
import subprocess
import sys

import pytest
from running import ENDLESS, settings

PROGRAM = """
import asyncio, os, signal, sys, threading, time
from logging.handlers import QueueHandler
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
    return threading.current_thread() is threading.main_thread() and any(folder.glob("work/score-*/*.npy"))

{moment}
sys.argv[1:] = ["run", "-o", *sys.argv[1:]]
sys.exit(main())
"""
MOMENTS = {
    "with the log's lock held": "once_before(QueueHandler, 'enqueue', interrupt, scheduling)",
    "inside the event loop": "once_before(asyncio.SelectorEventLoop, 'call_soon', interrupt, scheduling)",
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
    assert output.rstrip().endswith("finishes the run."), output
    assert not (folder / "pairs.tsv").exists()


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_stops_the_run_wherever_the_scheduler_is(first_run, tmp_path, moment):
    interrupted(MOMENTS[moment], "SIGINT", first_run.table, tmp_path, *settings())


@pytest.mark.parametrize("number", ["SIGINT", "SIGTERM"])
def test_a_signal_while_the_graph_is_built_stops_the_workers(number, first_run, tmp_path):
    moment = """
import snakemake.api
from snakemake.dag import DAG

once_before(DAG, "check_directory_outputs", interrupt, lambda *arguments: True)
"""
    interrupted(moment, number, first_run.table, tmp_path, "-c", "2", *ENDLESS)


def test_a_worker_that_starts_just_after_the_signal_is_stopped_too(first_run, tmp_path):
    moment = """
from loky import ProcessPoolExecutor

once_before(ProcessPoolExecutor, "submit", interrupt, lambda *arguments: True)
"""
    interrupted(moment, "SIGTERM", first_run.table, tmp_path, "-c", "2", *ENDLESS)


def test_ctrl_c_draws_no_traceback_from_a_worker_that_is_starting(first_run, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("""
import glob, os, signal, sys, time
if "loky.backend.popen_loky_posix" in sys.orig_argv:
    try:
        os.kill(os.getpid(), signal.SIGINT)
    except KeyboardInterrupt:
        print("Traceback", file=sys.stderr, flush=True)
    while not glob.glob(".snakemake/incomplete/*"):  # until the first job has started
        time.sleep(0.05)
    os.kill(os.getppid(), signal.SIGTERM)
""")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    interrupted("", "SIGINT", first_run.table, tmp_path / "out", "-c", "2", *ENDLESS)


def test_a_second_ctrl_c_ends_the_command_at_once(first_run, tmp_path):
    twice = """
import psutil

psutil.Process.children = lambda *arguments, **named: time.sleep(60)  # as slow as cancelling jobs can be
once_before(asyncio.Runner, "run", lambda: [interrupt(), interrupt()], scheduling)
"""
    status, output = signalled(twice, "SIGINT", first_run.table, tmp_path, *settings())
    assert status == -signal.SIGINT, output
