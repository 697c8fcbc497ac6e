import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from linbook.publish._execute import is_strict
from tools.preflight import sandbox_fault

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    grading = [
        item for item in items if Path(__file__).with_name("coursework") in item.path.parents
    ]
    if grading and not is_strict() and (fault := sandbox_fault()):
        for item in grading:
            item.add_marker(pytest.mark.skip(reason=fault))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def reference_data():
    folder = os.environ.get("LINBOOK_REFERENCE_DATA")
    if not folder:
        pytest.skip("LINBOOK_REFERENCE_DATA is not set; see docs/testing.md")
    return Path(folder)


@pytest.fixture(scope="session")
def built_site():
    site = Path(__file__).parent.parent / "_build" / "html"
    assert (site / "index.html").exists(), "run `make check`, which builds the site first"
    return site
