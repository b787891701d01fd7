"""Forks, threads, signals, and the children's lives."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from conftest import children

import doccls
from doccls import _pool

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork and signals")

# Some minutes of work, which each test cuts short.
SLOW_FIT = """
import random
texts = ["".join(random.choices("abcdefgh ", k=1000)) for _ in range(300)]
doccls.Classifier("subsequence(5)", threads=1, verbose=verbose).fit(texts, [0, 1] * 150)
"""


@pytest.fixture(autouse=True)
def ctrl_c():
    """A shell's background job starts with SIGINT ignored, and would pass that on to its children."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def slow_fit(verbose: bool | None = False) -> None:
    exec(SLOW_FIT, {"doccls": doccls, "verbose": verbose})


def until(done):
    deadline = time.monotonic() + 30
    while not (result := done()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def has_ended(pid: int) -> bool:
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return not state.strip() or state.strip().startswith("Z")


def test_a_model_in_use_works_in_eight_threads_and_across_forks(model, test):
    texts, stop = list(test.text), threading.Event()
    want = model.answers(texts)

    def ask(first: int) -> None:
        for i in range(first, len(texts)):
            assert model.answers(texts[i : i + 1]) == want[i : i + 1]

    def keep_asking(first: int) -> None:
        while ask(first) or not stop.is_set():
            pass

    with ThreadPoolExecutor(8) as threads:
        asking = [threads.submit(keep_asking, first) for first in range(8)]
        forks = [multiprocessing.get_context("fork").Process(target=ask, args=(0,), daemon=True) for _ in range(4)]
        for fork in forks:
            fork.start()
        for fork in forks:
            fork.join(30)
        stop.set()
    assert [fork.exitcode for fork in forks] == [0] * 4
    assert [thread.result() for thread in asking] == [None] * 8
    assert len(children()) <= _pool.MOST


def test_a_fitted_model_travels_to_joblibs_workers(model, test):
    parts = joblib.Parallel(2)(joblib.delayed(model.predict)(part) for part in (test.text[:9], test.text[9:]))
    assert [*parts[0], *parts[1]] == list(model.predict(test.text))


def test_a_killed_process_is_replaced(model, test):
    want = model.answers(test.text)
    killed = children()
    assert killed
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    assert model.answers(test.text) == want


def test_a_process_that_is_killed_in_training_gives_an_exception():
    before = set(children())
    with ThreadPoolExecutor(1) as thread:
        fit = thread.submit(slow_fit)
        os.kill(until(lambda: set(children()) - before).pop(), signal.SIGKILL)
        with pytest.raises(doccls.ProcessError, match="killed by signal 9"):
            fit.result(30)


def test_a_notebook_shows_progress_and_ctrl_c_ends_the_training(model, monkeypatch):
    class Cell(list):
        def write(self, text):
            self.append(text)
            if len(self) == 1:
                signal.raise_signal(signal.SIGINT)

        def flush(self):
            pass

    model.predict(["before"])
    before, cell = children(), Cell()
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(sys, "stdout", cell)
    with pytest.raises(KeyboardInterrupt):
        slow_fit(None)
    assert cell[0].startswith("\rdoccls: ")
    assert children() == before


def test_ctrl_c_ends_a_prediction_where_a_signal_does_not_end_a_read():
    slow = doccls.Classifier("subsequence(5)", threads=1).fit(["ab" * 200, "cd" * 200], [0, 1])
    signal.siginterrupt(signal.SIGINT, False)  # as importing Polars leaves it
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        slow.predict(["abcd" * 2500] * 2000)  # far longer than a test may take
    assert slow.predict(["abab"]).tolist() == [0]


def test_an_interrupted_request_leaves_no_reply_for_the_next(model, test, monkeypatch):
    want = model.answers(test.text[:1])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("doccls._process.read_piece", lambda _: signal.raise_signal(signal.SIGINT))
        model.answers(test.text)
    assert model.answers(test.text[:1]) == want


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_child_outlives_python_even_while_a_fork_of_it_lives(ending):
    script = f"""
import doccls, os, sys
doccls.Classifier().fit(["a b", "c d"], [0, 1]).predict(["a"])
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(flush=True)
verbose = False
{SLOW_FIT}"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as python:
        try:
            python.stdout.readline()
            started = until(lambda: len(pids := children(python.pid)) == 2 and pids)
            time.sleep(0.3)  # for the training to begin
            python.send_signal(ending)
            until(lambda: all(map(has_ended, started)))
        finally:
            python.kill()


def test_a_model_that_is_dropped_is_forgotten(model):
    copy = pickle.loads(pickle.dumps(model))
    copy.predict(["text"])
    number = copy._held.number
    del copy
    gc.collect()
    model.predict(["text"])
    with pytest.raises(doccls.ProcessError, match=f"of {number}"):
        _pool._idle.queue[-1].process.ask({"verb": "describe", "object": number})


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit that only Linux is known to pass on")
def test_no_text_reaches_the_disk():
    """With no room for any file, a write of one byte would fail in Python and in its children."""
    script = """
import doccls, resource
texts = ["late parcel", "wrong bill"] * 500
estimator, vectorizer = doccls.Classifier(), doccls.Vectorizer()
resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
model = estimator.fit(texts, [0, 1] * 500, unlabelled=texts)
model.predict(texts), model.answers(texts), model.explain(texts[0])
doccls.gram("words(1)", texts), vectorizer.fit_transform(texts)
print("done", flush=True)
"""
    assert subprocess.run([sys.executable, "-B", "-c", script], capture_output=True, check=False).stdout == b"done\n"
