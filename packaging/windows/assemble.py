"""Lays out the folder that the installer unpacks: `assemble.py WINDOWS_PYTHON PAYLOAD`."""

import compileall
import io
import py_compile
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from licences import write_licences

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]
PYTHON = f"python{sys.version_info.major}{sys.version_info.minor}"

SOURCES = ("pyproject.toml", "README.md", "LICENSE", "engine", "macros", "templates", "workbook")
PROGRAMS = (
    "python.exe",
    "pythonw.exe",
    "python3.dll",
    f"{PYTHON}.dll",
    "zlib.dll",
    "vcruntime140.dll",
    "vcruntime140_1.dll",
)
LINKED = ("ffi-8.dll", "libbz2.dll", "libcrypto-3-x64.dll", "libexpat.dll", "liblzma.dll", "libssl-3-x64.dll")
# Without _wmi, `platform` asks Windows in an older way. With it, Python crashes under Wine.
UNUSED_EXTENSIONS = ("*test*", "*.ico", "xxlimited*", "_msi.*", "_sqlite3.*", "_tkinter.*", "_wmi.*")
UNUSED_STANDARD = (
    *("__pycache__", "ensurepip", "idlelib", "lib2to3", "msilib", "pydoc_data", "site-packages", "sqlite3"),
    *("test", "tkinter", "turtle*", "venv"),
)
# xlwings PRO and its reader are not free software, and adodbapi is under the LGPL. The rest only takes room.
UNUSED_IN_WHEELS = (
    *("xlwings/pro", "xlwings/xlwingslib.*", "xlwings-*/licenses/LICENSE_PRO.txt", "xlwings*.dll"),
    *("xlwings/addin/xlwings.xlam", "xlwings/quickstart*"),  # Defender has quarantined the first
    *("adodbapi", "isapi", "pythonwin", "PyWin32.chm", "pywin32-*/licenses/adodbapi", "pywin32-*/licenses/pythonwin"),
    *("win32/Demos", "win32/include", "win32/libs", "win32/scripts", "win32/test", "win32comext"),
    *("win32com/demos", "win32com/HTML", "win32com/include", "win32com/libs", "win32com/test"),
    *("bin", "*.dist-info/direct_url.json"),
)


def assemble(runtime: Path, payload: Path) -> None:
    site = payload / "Lib/site-packages"
    copy_python(runtime, payload)
    pack_standard_library(runtime, payload / f"{PYTHON}.zip")
    install_wheels(site)
    write_command(site, payload / "bin/fengyun.exe")
    write_licences(runtime, site, payload / "licenses")


def copy_python(runtime: Path, payload: Path) -> None:
    shutil.copytree(runtime / "DLLs", payload / "DLLs", ignore=shutil.ignore_patterns(*UNUSED_EXTENSIONS))
    for name in PROGRAMS:
        shutil.copy(runtime / name, payload)
    for name in LINKED:
        shutil.copy(runtime / "Library/bin" / name, payload / "DLLs")
    # With this file, Python ignores the PYTHONHOME, PYTHONPATH and registry entries that other programs leave.
    search_path = (f"{PYTHON}.zip", "DLLs", r"Lib\site-packages", "import site", "")
    (payload / f"{PYTHON}._pth").write_text("\n".join(search_path), "ascii")


def pack_standard_library(runtime: Path, archive: Path) -> None:
    """As bytecode in one file, which a virus scanner gets through faster. Only the installer compresses it."""
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(archive, "w") as packed:
        library = Path(scratch, "Lib")
        shutil.copytree(runtime / "Lib", library, ignore=shutil.ignore_patterns(*UNUSED_STANDARD))
        compile_folder(library, beside_source=True)
        for file in sorted(library.rglob("*.pyc")):
            packed.write(file, file.relative_to(library))


def install_wheels(site: Path) -> None:
    for_windows = ("--platform=win_amd64", "--only-binary=:all:", "--no-deps", "--no-compile", f"--target={site}")
    pip = (sys.executable, "-I", "-m", "pip", "install", "--quiet", "--root-user-action=ignore", *for_windows)
    with tempfile.TemporaryDirectory() as source:
        # From a copy, since setuptools would pack whatever an earlier build left in the checkout.
        subprocess.run(["cp", "-r", *SOURCES, source], cwd=CHECKOUT, check=True)
        subprocess.run([*pip, "--requirement", HERE / "wheels.txt", source], check=True)
    remove(path for pattern in UNUSED_IN_WHEELS for path in list(site.glob(pattern)))
    for module in (HERE / "bundled").glob("*.py"):
        shutil.copy(module, site)
    compile_folder(site)


def compile_folder(folder: Path, *, beside_source: bool = False) -> None:
    """A button runs Python with -B, so what is not compiled here would be compiled at every click."""
    undated = py_compile.PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(folder, quiet=1, legacy=beside_source, stripdir=folder, invalidation_mode=undated):
        sys.exit(f"Could not compile {folder}")


def write_command(site: Path, command: Path) -> None:
    """The program that pip would make for the `fengyun` command, with a relative path to Python."""
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as packed:
        packed.writestr("__main__.py", "import runpy\nrunpy.run_module('fengyun.macros', run_name='__main__')\n")
    stub = (site / "pip/_vendor/distlib/t64.exe").read_bytes()
    command.parent.mkdir()
    command.write_bytes(stub + b"#!<launcher_dir>\\..\\python.exe\r\n" + script.getvalue())


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


if __name__ == "__main__":
    assemble(Path(sys.argv[1]), Path(sys.argv[2]))
