"""Dask as the engine. It runs a lost worker's tasks again by itself."""

import time
from concurrent.futures import CancelledError
from typing import Any

import msgspec

from tsurube import __version__
from tsurube.batch.workers import Pending, call
from tsurube.errors import InputError, UsageError

# How long to wait for the scheduler, and for a worker when there is none.
WAIT_SECONDS = 30.0
_RECOUNT_SECONDS = 5.0


class Cluster:
    """A connection to a scheduler, for one job."""

    def __init__(self, function: bytes, address: str) -> None:
        try:
            import distributed
        except ImportError as error:
            raise UsageError('--cluster needs Dask: pip install "tsurube[cluster]"') from error
        dask: Any = distributed
        self.lost: type[Exception] = dask.KilledWorker
        self._address, self._threads, self._recount_at = address, 0, 0.0
        try:
            self._client = dask.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address}. Start one with `dask scheduler`, "
                "and give the address that it prints."
            ) from error
        try:
            self.size()
            self._check_versions()
        except BaseException:
            self.close()
            raise
        # A task's result is made again if its worker dies. Scattered data is not.
        self._function = self._client.submit(bytes, function, pure=False)

    def size(self) -> int:
        """The number of threads, which changes as workers come and go."""
        if time.monotonic() >= self._recount_at:
            try:
                self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
                self._threads = sum(self._client.nthreads().values()) or 1
            except TimeoutError as error:
                raise InputError(
                    f"the cluster has no workers. Start some with `dask worker {self._address}`."
                ) from error
            except (OSError, CancelledError) as error:
                raise self.gone() from error
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return self._threads

    def submit(self, task: Any) -> Pending:
        if self._client.status != "running":
            raise self.gone()
        # In a closure, since Dask looks inside lists and tuples for tasks of its own.
        future = self._client.submit(
            lambda function: call(function, task), self._function, pure=False
        )
        return _Running(self, future)

    def close(self) -> None:
        self._client.close()

    def gone(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self._address}. Restart it, and run again.")

    def _check_versions(self) -> None:
        def version() -> str:
            from importlib.util import find_spec

            return str(__import__("tsurube").__version__) if find_spec("tsurube") else "none"

        for worker, found in self._client.run(version, on_error="ignore").items():
            if found != __version__:
                raise InputError(
                    f"the worker {worker} needs tsurube {__version__}, and has {found}. Install it."
                )


class _Running(msgspec.Struct, frozen=True):
    cluster: Cluster
    future: Any

    def done(self) -> bool:
        return bool(self.future.done())

    def result(self) -> Any:
        while True:
            try:
                return self.future.result(timeout=_RECOUNT_SECONDS)
            except TimeoutError:
                self.cluster.size()  # Dask would wait for ever on a cluster with no workers left.
            except (OSError, CancelledError) as error:
                raise self.cluster.gone() from error
