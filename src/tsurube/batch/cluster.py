"""Dask as the engine. It runs a lost worker's tasks again by itself."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import msgspec

from tsurube import __version__
from tsurube.batch.workers import Pending
from tsurube.errors import InputError, UsageError

# How long to wait for the scheduler, and for a worker when there is none.
WAIT_SECONDS = 30.0
_RECOUNT_SECONDS = 5.0
# These log a traceback for a lost scheduler, of which the job's own error tells.
_CONNECTION_LOGGERS = ("distributed.client", "distributed.batched")


class Cluster:
    """A connection to a scheduler, for one job."""

    # Dask has tried several workers by the time it gives up. But it blames every task that a dead
    # worker held, so each gets one more turn.
    tries = 2

    def __init__(self, function: bytes, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise UsageError('--cluster needs Dask: pip install "tsurube[cluster]"') from error
        dask: Any = distributed
        self.lost: type[Exception] = dask.KilledWorker
        self._address, self._threads, self._recount_at = address, 0, 0.0
        with ExitStack() as stack:
            stack.enter_context(_silenced())
            try:
                self._client = dask.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise InputError(
                    f"cannot reach a Dask scheduler at {address}: {str(error).rstrip('.')}. "
                    "Start one with `dask scheduler`, and give the address that it prints."
                ) from error
            stack.callback(self._client.close)
            self.size()
            # A task's result is made again if its worker dies. Scattered data is not.
            self._function = self._submit(bytes, function)
            self._stack = stack.pop_all()

    def size(self) -> int:
        """The number of threads, which changes as workers come and go."""
        if time.monotonic() >= self._recount_at:
            with self._connected():
                try:
                    self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
                except TimeoutError as error:
                    raise InputError(
                        "the cluster has no workers. "
                        f"Start some with `dask worker {self._address}`."
                    ) from error
                self._threads = sum(self._client.nthreads().values()) or 1
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return self._threads

    def submit(self, task: Any) -> Pending:
        # The scheduler unpickles what it is sent, so only bytes and a function that travels by
        # value spare it from needing tsurube. The check is here because workers join at any time.
        def run(version: str, function: bytes, task: bytes) -> Any:
            import pickle

            import tsurube

            if tsurube.__version__ != version:
                raise ImportError(f"it has tsurube {tsurube.__version__}")
            from tsurube.batch.workers import call

            return call(function, pickle.loads(task))

        return _Task(self, self._submit(run, __version__, self._function, cloudpickle.dumps(task)))

    def result(self, future: Any) -> Any:
        """A task's own error is fetched apart, so as not to be taken for the connection's."""
        with self._connected():
            while True:
                try:
                    failure = future.exception(timeout=_RECOUNT_SECONDS)
                    if failure is None:
                        return future.result(timeout=WAIT_SECONDS)
                    break
                except TimeoutError:
                    self.size()  # Dask would wait for ever on a cluster with no workers left.
        if isinstance(failure, ImportError):
            raise InputError(
                f"a Dask worker cannot run the job: {failure}. "
                f"Install the same packages as here on each, with tsurube {__version__}."
            ) from failure
        raise failure

    def close(self) -> None:
        self._stack.close()

    def _submit(self, function: Callable[..., object], *arguments: object) -> Any:
        with self._connected(), warnings.catch_warnings():
            # Its advice is to let workers read the data, as they do wherever they can.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """Dask reconnects to a scheduler that comes back, but the job's tasks are gone."""
        try:
            if self._client.status != "running":
                raise CancelledError
            yield
        except (OSError, CancelledError) as error:
            raise InputError(
                f"lost the Dask scheduler at {self._address}. Restart it, and run again."
            ) from error


class _Task(msgspec.Struct, frozen=True):
    cluster: Cluster
    future: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Any:
        return self.cluster.result(self.future)


@contextmanager
def _silenced() -> Iterator[None]:
    def drop(record: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for logger in map(logging.getLogger, _CONNECTION_LOGGERS):
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield
