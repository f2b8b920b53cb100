from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real public tables, which is kept beside the project and not in it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder
