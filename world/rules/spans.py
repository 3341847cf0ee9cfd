"""Stretches of time, as sorted `[since, until]` pairs of timestamps that do not touch."""

Spans = list[list[float]]


def joined(spans: Spans, since: float, until: float) -> Spans:
    touching = [span for span in spans if span[0] <= until and since <= span[1]]
    whole = [min([since, *(span[0] for span in touching)]), max([until, *(span[1] for span in touching)])]
    return sorted([whole, *(span for span in spans if span not in touching)])


def seconds_outside(spans: Spans, since: float, until: float) -> float:
    inside = sum(max(min(until, end) - max(since, start), 0) for start, end in spans)
    return max(until - since - inside, 0)


def holds(spans: Spans, moment: float) -> bool:
    return any(start <= moment <= end for start, end in spans)


def at_most(spans: Spans, count: int) -> Spans:
    """The oldest are joined, so that time may go uncounted, but never counts twice."""
    return spans if len(spans) <= count else [[spans[0][0], spans[-count][1]], *spans[1 - count :]]
