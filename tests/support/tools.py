import os
import shutil

import pytest


def need(program):
    """The program's path. Without it a test skips on a user's machine, and fails in CI."""
    if path := shutil.which(program):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")
