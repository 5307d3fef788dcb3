"""A share with its confidence interval, and pass@k."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import NormalDist

from pydantic import BaseModel, Field


class Estimate(BaseModel):
    value: float
    low: float
    high: float
    count: int = Field(description="How many episodes, or for pass@k instances, it is the mean of.")


def estimate(values: Iterable[tuple[Hashable, float]], confidence: float) -> Estimate:
    """The mean of values from 0 to 1, each with its template.

    Episodes of one template tend to end alike, so Wilson's interval is taken for as many independent episodes
    as would give the spread that is seen between the templates.
    """
    by_template = defaultdict(list)
    for template, value in values:
        by_template[template].append(value)
    groups = list(by_template.values())
    count = sum(map(len, groups))
    if not count:
        return Estimate(value=0, low=0, high=1, count=0)
    mean = math.fsum(map(math.fsum, groups)) / count
    low, high = _wilson(
        mean, _independent_count(groups, mean, count), NormalDist().inv_cdf((1 + confidence) / 2)
    )
    return Estimate(value=mean, low=low, high=high, count=count)


def _independent_count(groups: list[list[float]], mean: float, count: int) -> float:
    if len(groups) > 1 and not 0 < mean < 1:
        return len(groups)
    variance = math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in groups) / count**2
    return min(count, mean * (1 - mean) / variance) if variance and len(groups) > 1 else count


def _wilson(share: float, count: float, z: float) -> tuple[float, float]:
    middle = share + z**2 / (2 * count)
    reach = z * math.sqrt(max(share * (1 - share), 0) / count + z**2 / (4 * count**2))
    low, high = ((middle + side * reach) / (1 + z**2 / count) for side in (-1, 1))
    return (max(low, 0.0) if share > 0 else 0.0), (min(high, 1.0) if share < 1 else 1.0)


def pass_at(k: int, trials: int, successes: int) -> float:
    """The chance that k of the trials hold a success. With fewer, whether any is one, as in MobileGym."""
    if trials < k:
        return float(successes > 0)
    return 1 - math.comb(trials - successes, k) / math.comb(trials, k)
