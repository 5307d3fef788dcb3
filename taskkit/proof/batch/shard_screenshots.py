"""Screenshots travel inside a shard's report, since the machine that merges has none of its files."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from contextlib import suppress

from taskkit.base.files import keep_in_cache
from taskkit.proof.report import TaskProof
from taskkit.workspace.fingerprint import digest_of
from taskkit.workspace.layout import Layout

Packed = dict[str, str]
"""Each screenshot in base64, by the name that its probe gives it."""


def pack_screenshots(proofs: Sequence[TaskProof], layout: Layout) -> Packed:
    packed = {}
    for name in (probe.screenshot for proof in proofs for probe in proof.probes if probe.screenshot):
        with suppress(OSError):  # the merged page will say that it is missing
            packed[name] = base64.b64encode((layout.root / name).read_bytes()).decode()
    return packed


def unpack_screenshots(proofs: Sequence[TaskProof], packed: Packed, layout: Layout) -> None:
    """Put them in the cache, named after their content and not as the report says, and point there."""
    for probe in (probe for proof in proofs for probe in proof.probes):
        if probe.screenshot and probe.screenshot in packed:
            with suppress(ValueError):
                image = base64.b64decode(packed[probe.screenshot], validate=True)
                file = layout.cache_dir / "screenshots" / f"{digest_of(image)}.png"
                if keep_in_cache(file, image):
                    probe.screenshot = layout.relative(file)
