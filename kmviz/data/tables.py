"""Reading a table from a file."""

from pathlib import Path
from typing import Any

import pandas as pd

from kmviz.errors import KmvizError


def read_table(
    path: Any,
    *,
    sep: Any = None,
    decimal: Any = None,
    encoding: Any = None,
    sheet: Any = None,
    header: Any = None,
    missing: Any = None,
) -> pd.DataFrame:
    """Read a table."""
    if not Path(path).is_file():
        raise KmvizError(f"There is no file {str(path)!r}; check the path.")
    table = pd.read_csv(path, sep=sep or ",", decimal=decimal or ".", encoding=encoding)
    table.attrs["source"] = str(Path(path).resolve())
    return table
