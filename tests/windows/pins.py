"""The versions that the installer is built from."""

from pathlib import Path

from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[2]


def pins(file):
    lines = (CHECKOUT / "packaging/windows" / file).read_text("ascii").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    return {canonicalize_name(name): version for name, version in pairs}
