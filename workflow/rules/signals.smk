# Ctrl-C and SIGTERM end the jobs that are running, for which Snakemake itself would wait.
import signal
import threading
from contextlib import contextmanager, suppress
from queue import SimpleQueue

from rocequiv.jobs import workers


@contextmanager
def on_first_signal(action):
    """Run the action in a thread of its own; after that, Ctrl-C kills at once.

    A handler runs between any two instructions, so it must not log, lock or raise: the main thread may hold the
    same lock, or be halfway into a task that it later waits for. A SimpleQueue is safe to use there.
    """
    notes, earlier = SimpleQueue(), {}

    def note(number, _):
        if signal.SIGINT in earlier:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        notes.put(number)

    watcher = threading.Thread(target=lambda: notes.get() and action(), daemon=True)
    watcher.start()
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                with suppress(ValueError):  # not in the main thread
                    earlier[number] = signal.signal(number, note)
        yield
    finally:
        notes.put(None)
        watcher.join()
        for number, handler in earlier.items():
            signal.signal(number, handler)


def stop_on_signals():
    scheduler, stopped = workflow.scheduler, threading.Event()

    def stop():
        workers.pool.stop()
        logger.warning("Interrupted.")
        stopped.set()  # only now, or the command that cancels a cluster's jobs would be ended too
        scheduler.exit_gracefully()  # wakes it

    def open_jobs(usual):
        if stopped.is_set():  # between two rounds, where the scheduler can cancel its jobs
            raise KeyboardInterrupt
        return usual()

    workers.stopping.clear()
    change_listing("open_jobs", open_jobs)
    scheduler.schedule = on_first_signal(stop)(scheduler.schedule)
