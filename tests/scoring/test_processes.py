"""Every model under spawn, fork and Ctrl-C."""

import os
import signal
import threading
import time

import numpy as np
import pytest

LEFT = [f"The {n} men cut a loaf of bread." for n in range(70)]
RIGHT = [f"A woman slices {n % 7} onions" for n in range(70)]
LONG = [" ".join(f"word{(n * step) % 499}" for n in range(1000)) for step in range(1, 9)]


def score_on_threads(model, workers=3):
    count = 3 if model.name == "accurate" else None  # its cross-encoder is slow
    return model.score(LEFT[:count], RIGHT[:count], workers=workers)


def test_a_spawned_process_gives_the_same_scores(any_model, child):
    np.testing.assert_allclose(child.call(score_on_threads), score_on_threads(any_model), atol=1e-6)


def fork_while_scoring(model):
    """The exit status of each of several children, forked while another thread scores."""
    expected, done = score_on_threads(model), threading.Event()

    def keep_scoring():
        while not done.is_set():
            score_on_threads(model, 2)

    def fork():
        if process := os.fork():
            return os.waitpid(process, 0)[1]
        signal.alarm(60)  # ends a child that waits for a lock which nobody holds
        try:
            os._exit(not np.allclose(score_on_threads(model, 2), expected))
        finally:
            os._exit(2)

    thread = threading.Thread(target=keep_scoring)
    thread.start()
    statuses = [fork() for _ in range(2)]
    done.set()
    thread.join()
    return statuses


def test_a_fork_can_score_whatever_its_parent_was_doing(child):
    assert child.call(fork_while_scoring) == [0, 0]


def score_pairs(model, workers):
    model.score(LONG * 9000, LONG[::-1] * 9000, workers=workers)


def score_matrix(model, workers):
    model.cdist(LONG * 5000, LONG * 2, workers=workers)


def score_by_encoder(model, workers):
    """The core's part is over at once."""
    model.score(LEFT, "A baker is slicing some bread.", workers=workers)


def interrupt(model, long_call, workers):
    """The CPU seconds for each thread from Ctrl-C to KeyboardInterrupt, and then some scores."""
    sent = []

    def press_ctrl_c():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.2, press_ctrl_c).start()
    try:
        long_call(model, workers)
    except KeyboardInterrupt:
        return (time.process_time() - sent[0]) / workers, score_on_threads(model)


@pytest.mark.parametrize(("call", "workers"), [(score_pairs, 1), (score_matrix, 2)])
def test_ctrl_c_stops_a_call_and_leaves_the_model_sound(any_model, child, call, workers):
    long_call = score_by_encoder if any_model.name == "accurate" else call
    seconds, scores = child.call(interrupt, long_call, workers)
    assert seconds < 1
    np.testing.assert_allclose(scores, score_on_threads(any_model), atol=1e-6)
