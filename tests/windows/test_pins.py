"""The installer's lists against pyproject.toml. This needs no Wine."""

import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from windows.pins import CHECKOUT, pins

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]


def test_every_dependency_but_pandas_is_pinned_at_a_version_that_it_allows():
    wheels = pins("wheels.txt")
    unmet = []
    for requirement in map(Requirement, PROJECT["dependencies"]):
        version = wheels.get(canonicalize_name(requirement.name))
        if requirement.name != "pandas" and not (version and version in requirement.specifier):
            unmet.append(str(requirement))
    assert not unmet, "add these, and what they depend on, to packaging/windows/wheels.txt"


def test_the_pinned_python_is_one_that_the_project_supports():
    assert pins("runtime.txt")["python"] in Requirement(f"python{PROJECT['requires-python']}").specifier
