"""Demonstrations as Parquet with the screenshots in it, which `datasets` and TRL load as it is."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable
from pathlib import Path

from taskkit.episodes.export.order import Row


def demos_parquet(rows: Iterable[Row], folder: Path) -> bytes:
    """A wrong turn is no row here, so that it is not learnt. It stays in the history of the later ones."""
    import pyarrow
    import pyarrow.parquet

    table = pyarrow.Table.from_pylist([_embedded(row, folder) for row in rows if not row["wrong"]])
    features = {"image": {"_type": "Image"}} if "image" in table.column_names else {}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    stream = io.BytesIO()
    pyarrow.parquet.write_table(table.replace_schema_metadata(metadata), stream, row_group_size=100)
    return stream.getvalue()


def _embedded(row: Row, folder: Path) -> Row:
    """TRL takes a row with an image for one of a vision model, so one that shows none has none."""
    if isinstance(row["messages"][0]["content"], str):
        return {key: value for key, value in row.items() if key != "image"}
    return row | {"image": {"bytes": (folder / row["image"]).read_bytes(), "path": row["image"]}}
