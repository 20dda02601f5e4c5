"""Average-linkage clustering that never joins two items of one owner, such as a form."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heappop, heappush


def cluster(
    owners: Sequence[int],
    links: Mapping[tuple[int, int], float],
    compared: Iterable[tuple[int, int]],
    threshold: Callable[[int], float],
) -> list[list[int]]:
    """Group items 0, 1, … by the mean of their links.

    The mean is over the pairs whose owners were `compared`; those with no link count as 0.
    `threshold` gives the mean that a merge needs, from the number of pairs that vouch for it.
    The mean may fall with that number, but the total that it asks for may not.
    """
    partners = dict.fromkeys(owners, 0)
    for one, other in compared:
        partners[one] = partners.get(one, 0) | 1 << other
        partners[other] = partners.get(other, 0) | 1 << one
    groups = {item: [item] for item in range(len(owners))}
    masks = [1 << owner for owner in owners]
    totals: dict[int, dict[int, float]] = {item: {} for item in groups}
    queue: list[tuple[float, int, int]] = []
    floor = threshold(1)

    def offer(a: int, b: int, total: float) -> None:
        if masks[a] & masks[b]:
            return
        totals[a][b] = totals[b][a] = total
        if total <= floor:
            return
        few, many = (a, b) if len(groups[a]) < len(groups[b]) else (b, a)
        pairs = 0
        for item in groups[few]:
            pairs += (partners[owners[item]] & masks[many]).bit_count()
        if (margin := total / pairs - threshold(pairs)) > 0:
            heappush(queue, (-margin, a, b))

    for (a, b), weight in links.items():
        offer(a, b, weight)
    while queue:
        _, a, b = heappop(queue)
        if a in groups and b in groups:
            merged = len(masks)
            groups[merged], totals[merged] = groups.pop(a) + groups.pop(b), {}
            masks.append(masks[a] | masks[b])
            of_a, of_b = totals.pop(a), totals.pop(b)
            for other in of_a.keys() | of_b.keys():
                if other in groups:
                    offer(other, merged, of_a.get(other, 0) + of_b.get(other, 0))
    return sorted(map(sorted, groups.values()))
