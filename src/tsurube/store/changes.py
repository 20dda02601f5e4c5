"""What a run found that the last run of its search did not.

`kept_listed` holds each search's records as it last told of them. It moves on only once the changes
have been delivered, so a run that is killed before then loses none: the next tells them again.
"""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from tsurube.store.database import transaction
from tsurube.store.kept import Kept, from_json
from tsurube.store.records import Run

_SEEN = "FROM seen JOIN kept_records USING (page) WHERE site = ?"
_MISSING = "FROM kept_listed WHERE search = ? AND page NOT IN (SELECT page FROM seen)"


def changes(run: Run, names: Collection[str], complete: Collection[str]) -> Iterator[Kept]:
    """New, changed and gone records. Only a site whose run was `complete` can have lost any."""
    for name in names:
        with transaction(run.db):
            site = run.site(name)
        differing = (
            "SELECT seen.record, "
            "(SELECT record FROM kept_listed WHERE search = ? AND page = seen.page) AS old "
            f"{_SEEN} AND old IS NOT seen.record ORDER BY turn"
        )
        for data, old in run.db.execute(differing, (site.search, site.number)):
            record = from_json(data)
            if old is None:
                yield replace(record, change="new")
            elif before := site.key.before(from_json(old), record):
                yield replace(record, change="changed", before=before)
        if name in complete:
            for (data,) in run.db.execute(f"SELECT record {_MISSING}", (site.search,)):
                yield replace(from_json(data), change="gone")


def close(run: Run, names: Collection[str], complete: Collection[str]) -> None:
    """Make this run the one that the next is compared with."""
    with transaction(run.db):
        for name in names:
            site = run.site(name)
            listing = f"INSERT OR REPLACE INTO kept_listed SELECT ?, page, seen.record {_SEEN}"
            run.db.execute(listing, (site.search, site.number))
            if name in complete:
                # A record that another search still lists may only have stopped matching this one.
                run.db.execute(
                    f"UPDATE kept_records SET gone = ? WHERE page IN (SELECT page {_MISSING}) "
                    "AND NOT EXISTS "
                    "(SELECT 1 FROM kept_listed WHERE page = kept_records.page AND search != ?)",
                    (run.time, site.search, site.search),
                )
                run.db.execute(f"DELETE {_MISSING}", (site.search,))
