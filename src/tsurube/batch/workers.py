"""Map a function over tasks, in order: here, on this machine's cores, or on a cluster."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from tsurube.errors import UsageError

T = TypeVar("T")
R = TypeVar("R")

# Starting workers costs about half of this, so a job that ends sooner is better off without.
WORTH_WORKERS_SECONDS = 0.7
# Tasks handed out for each worker: enough that none idles behind a slow one.
TASKS_A_WORKER = 4


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Any: ...


class Engine(Protocol):
    """Runs `call(function, task)` somewhere else."""

    lost: type[Exception]
    """Raised for a task whose worker died."""
    tries: int

    def size(self) -> int: ...

    def submit(self, task: Any) -> Pending: ...

    def close(self) -> None: ...


def map_tasks(
    function: Callable[[T], R],
    tasks: Iterable[T],
    on_lost: Callable[[T], R],
    workers: int | None = None,
    cluster: str | None = None,
) -> Iterator[R]:
    """One result for each task. `on_lost` stands in for a task that keeps killing its worker."""
    if workers is not None and (workers < 1 or cluster):
        raise UsageError("give either a cluster or a number of workers, which is 1 or more.")
    rest = iter(tasks)
    if workers is None and not cluster:
        spent = 0.0
        for task in rest:
            start = time.thread_time()
            result = function(task)
            spent += time.thread_time() - start
            yield result
            if spent > WORTH_WORKERS_SECONDS:
                break
    ahead = list(islice(rest, 1 if cluster or workers == 1 else 2))
    engine = _engine(function, workers, cluster) if cluster or len(ahead) > 1 else None
    if engine is None:
        yield from map(function, chain(ahead, rest))
    else:
        with closing(engine):
            yield from _in_order(engine, chain(ahead, rest), on_lost)


def call(function: bytes | Path, task: Any) -> Any:
    """What a worker runs. `function` is pickled."""
    return _unpickled(function)(task)


@lru_cache(maxsize=2)
def _unpickled(function: bytes | Path) -> Any:
    """Kept from task to task, with whatever it has built, such as an index of wrappers."""
    import pickle

    return pickle.loads(function.read_bytes() if isinstance(function, Path) else function)


def _engine(function: object, workers: int | None, cluster: str | None) -> Engine | None:
    import cloudpickle  # type: ignore[import-untyped]

    try:
        pickled = cloudpickle.dumps(function)
    except Exception as error:  # Whatever an object's own methods raise.
        if workers or cluster:
            raise UsageError(f"cannot send the job to workers: {error}. Use one worker.") from error
        return None
    if cluster:
        from tsurube.batch.cluster import Cluster

        return Cluster(pickled, cluster)
    import loky  # type: ignore[import-untyped]

    count = workers or loky.cpu_count()
    return _Cores(pickled, count) if count > 1 else None


def _in_order(engine: Engine, tasks: Iterable[T], on_lost: Callable[[T], R]) -> Iterator[R]:
    """Only the parent emits results, each once, so a task that is run again doubles nothing."""
    pending: deque[tuple[T, Pending]] = deque()

    def first() -> R:
        task, future = pending.popleft()
        for tried in range(engine.tries):
            try:
                result: R = (engine.submit(task) if tried else future).result()
            except engine.lost:
                continue
            return result
        return on_lost(task)

    for task in tasks:
        pending.append((task, engine.submit(task)))
        while pending and (pending[0][1].done() or len(pending) >= TASKS_A_WORKER * engine.size()):
            yield first()
    while pending:
        yield first()


class _Cores:
    """loky starts its workers afresh, without running the user's script again in each."""

    # A death fails every task under way, and may be the machine's doing.
    tries = 3

    def __init__(self, function: bytes, count: int) -> None:
        from tempfile import TemporaryDirectory

        import loky

        # In a file, since thousands of wrappers are too much to send with every task.
        self._folder = TemporaryDirectory(prefix="tsurube-")
        self._function = Path(self._folder.name, "job")
        self._function.write_bytes(function)
        self._count, self._executor = count, loky.get_reusable_executor
        self.lost: type[Exception] = loky.BrokenProcessPool

    def size(self) -> int:
        return self._count

    def submit(self, task: Any) -> Pending:
        # Asking for the executor each time replaces one that has lost a worker.
        executor = self._executor(self._count, initializer=_serve, initargs=(os.getpid(),))
        try:
            future: Pending = executor.submit(call, self._function, task)
        except self.lost:
            return self.submit(task)
        return future

    def close(self) -> None:
        """Idle workers wait some seconds for another job, and then end by themselves."""
        self._folder.cleanup()


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and don't outlive it."""
    import signal
    import threading

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
