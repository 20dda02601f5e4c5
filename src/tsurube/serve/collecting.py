"""Harvests that run in the server, for the web page: start, watch, stop, download, compare.

A *collection* is one search of one site, harvested as often as the user likes. Its files are in a
folder beside the site file, so they outlive the server:

    records.db          what `--db` keeps, for every collection
    ID.json             what was asked, and how the last run ended
    ID.whole.jsonl      the records of the last complete run
    ID.last.jsonl       those of a later run that was stopped or fell short
    ID.changes.jsonl    what differed when a run last came to its end
"""

import asyncio
import logging
import re
import shutil
import tempfile
from collections import Counter
from datetime import UTC, datetime
from hashlib import blake2b
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from tsurube.errors import InputError, TsurubeError
from tsurube.exporting.output import write_records
from tsurube.files import json_line, replacing
from tsurube.harvesting import DEFAULT_BUDGET
from tsurube.harvesting.results import Harvest
from tsurube.searching.events import Result
from tsurube.searching.keeping import Keeping
from tsurube.searching.results import Results
from tsurube.serve.ask import MAX_CONDITIONS, Ask, Text
from tsurube.serve.refusal import RefusedError
from tsurube.serve.service import Service

log = logging.getLogger(__name__)

# The others wait their turn. Each may hold a browser.
_AT_ONCE, MAX_RUNNING = 4, 100
CHANGES_AT_A_TIME = 100

Pair = Annotated[list[Text], Meta(min_length=2, max_length=2)]
State = Literal["running", "complete", "incomplete", "stopped", "failed"]


class Wanted(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What to collect. `fields` are pairs of a name and a value."""

    site: Text
    query: Text | None = None
    fields: Annotated[list[Pair], Meta(max_length=MAX_CONDITIONS)] = []
    where: Annotated[list[Text], Meta(max_length=MAX_CONDITIONS)] = []


class Collection(msgspec.Struct, frozen=True):
    """`expected` is how many records there seem to be. The times are in UTC."""

    id: str
    wanted: Wanted
    state: State = "running"
    started: str | None = None
    count: int = 0
    expected: int | None = None
    requests: int = 0
    budget: int = DEFAULT_BUDGET
    message: str | None = None
    whole: str | None = None
    """When the last complete run began."""
    compared: str | None = None
    """When the run began that `changes` come from."""
    since: str | None = None
    """When the run before that began. None if it was the first, to which every record is new."""
    changes: dict[str, int] = {}
    version: Literal[1] = 1
    """That of the collection's files."""


class Collections(msgspec.Struct, frozen=True):
    collections: list[Collection]


class Change(msgspec.Struct, frozen=True):
    """`before` has the old text of each field that differs."""

    change: Literal["new", "changed", "gone"]
    title: str | None
    url: str | None
    text: str
    fields: dict[str, str]
    before: dict[str, str | None] = {}


class Changes(msgspec.Struct, frozen=True):
    records: list[Change]
    next: str | None


class _Copying:
    """A harvest that gives the changes, and whose every record is written to `copy` on the way."""

    def __init__(self, search: Results, copy: IO[bytes]) -> None:
        self.harvest = Harvest(search, DEFAULT_BUDGET, self._write)
        self.copy, self.count = copy, 0

    def _write(self, records: list[Result]) -> None:
        self.copy.writelines(json_line(record) + b"\n" for record in records)
        self.count += len(records)


class Collector:
    def __init__(self, service: Service) -> None:
        self._service, self._turns = service, asyncio.Semaphore(_AT_ONCE)
        self._folder = service.catalogue.path.with_suffix(".collected")
        self._running: dict[str, tuple[Collection, _Copying, asyncio.Task[None]]] = {}

    def all(self) -> Collections:
        saved = (path.stem for path in self._folder.glob("*.json"))
        found = [self.get(key) for key in {*saved, *self._running}]
        return Collections(sorted(found, key=lambda one: (one.started or "", one.id), reverse=True))

    def get(self, key: str) -> Collection:
        if key in self._running:
            return _progress(*self._running[key][:2])
        try:
            return msgspec.json.decode(self._path(key, "json").read_bytes(), type=Collection)
        except FileNotFoundError:
            raise RefusedError(404, "there is no such collection.") from None
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(f"cannot read {self._path(key, 'json')}: {error}") from error

    def start(self, wanted: Wanted) -> Collection:
        """Collect for the first time, again, or on from where a run was stopped."""
        key = blake2b(msgspec.json.encode(wanted), digest_size=8).hexdigest()
        if key in self._running:
            return self.get(key)
        if len(self._running) >= MAX_RUNNING:
            raise RefusedError(429, "too many collections are running. Try again when one ends.")
        fields = tuple((name, value) for name, value in wanted.fields if value.strip())
        ask = Ask(wanted.site, (wanted.query or "").strip() or None, fields, tuple(wanted.where))
        keeping = Keeping(db=self._folder / "records.db", changes=True)
        search = self._service.whole_search(ask, keeping)
        try:
            self._folder.mkdir(exist_ok=True)
            copy = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot write in {self._folder}: {error.strerror}.") from error
        last = self.get(key) if self._path(key, "json").exists() else Collection(key, wanted)
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        begun = replace(last, state="running", started=now, message=None)
        copying = _Copying(search, copy)
        self._running[key] = begun, copying, asyncio.create_task(self._run(begun, copying))
        return self.get(key)

    async def stop(self, key: str) -> Collection:
        if key in self._running:
            task = self._running[key][2]
            await asyncio.sleep(0)  # A task that has not begun could not save its state.
            task.cancel()
            await asyncio.wait([task])
        return self.get(key)

    async def remove(self, key: str) -> None:
        await self.stop(key)
        for path in self._folder.glob(f"{key}.*"):
            path.unlink()

    async def close(self) -> None:
        for key in list(self._running):
            await self.stop(key)

    def workbook(self, key: str, whole: bool) -> bytes:
        """The records of the last run or, if `whole`, of the last complete one."""
        names = ["whole"] if whole else ["last", "whole"]
        paths = [self._path(key, f"{name}.jsonl") for name in names]
        path = next((path for path in paths if path.exists()), None)
        if path is None:
            raise RefusedError(404, "this collection has no such records yet.")
        with path.open("rb") as lines:
            write_records(file := BytesIO(), "xlsx", lines)
        return file.getvalue()

    def changes(self, key: str, offset: int) -> Changes:
        if not self.get(key).changes:
            return Changes([], None)
        end = offset + CHANGES_AT_A_TIME
        with self._path(key, "changes.jsonl").open("rb") as lines:
            some = [
                msgspec.json.decode(line, type=Change) for line in islice(lines, offset, end + 1)
            ]
        return Changes(some[:CHANGES_AT_A_TIME], str(end) if some[CHANGES_AT_A_TIME:] else None)

    async def _run(self, begun: Collection, copying: _Copying) -> None:
        ended = replace(begun, state="stopped")
        try:
            async with self._turns:
                ended = await self._compare(begun, copying.harvest)
        except TsurubeError as error:
            ended = replace(begun, state="failed", message=str(error))
        except Exception as fault:
            log.exception("collecting %s failed", begun.wanted.site)
            ended = replace(begun, state="failed", message=f"tsurube failed ({fault!r}).")
        finally:
            try:
                with copying.copy as copy:
                    self._save(_progress(ended, copying), copy)
            finally:
                del self._running[begun.id]

    async def _compare(self, begun: Collection, harvest: Harvest) -> Collection:
        """Harvest to the end, and keep what has changed."""
        counts = Counter[str]()
        with tempfile.TemporaryFile(dir=self._folder) as lines:
            async for record in harvest:
                counts[record.change or "new"] += 1
                lines.write(json_line(record) + b"\n")
            (status,) = harvest.sites
            if status.failed and not status.count:
                return replace(begun, state="failed", message=status.message)
            _replace(self._path(begun.id, "changes.jsonl"), lines)
        state: State = "complete" if status.complete else "incomplete"
        times = {"since": begun.compared, "compared": begun.started}
        return replace(begun, state=state, message=status.message, changes=dict(counts), **times)

    def _save(self, ended: Collection, records: IO[bytes]) -> None:
        """The records of a complete run are replaced only by those of another."""
        if ended.state == "complete":
            ended = replace(ended, whole=ended.started)
            _replace(self._path(ended.id, "whole.jsonl"), records)
            self._path(ended.id, "last.jsonl").unlink(missing_ok=True)
        elif ended.count:
            _replace(self._path(ended.id, "last.jsonl"), records)
        with replacing(self._path(ended.id, "json")) as file:
            file.write(msgspec.json.encode(ended))

    def _path(self, key: str, ending: str) -> Path:
        if not re.fullmatch("[0-9a-f]{16}", key):
            raise RefusedError(404, "there is no such collection.")
        return self._folder / f"{key}.{ending}"


def _progress(collection: Collection, copying: _Copying) -> Collection:
    harvest = copying.harvest
    return replace(
        collection, count=copying.count, expected=harvest.expected, requests=harvest.sent
    )


def _replace(path: Path, source: IO[bytes]) -> None:
    source.seek(0)
    with replacing(path) as file:
        shutil.copyfileobj(source, file)
