"""Runs a workbook's own VBA, xlwings' included, in pyOpenVBA as far as its shell call.

What pyOpenVBA leaves out is supplied from the real system: the environment, file attributes and WScript.Shell.
"""

import os
import re

import win32api
from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication
from pyopenvba.interpreter._intrinsics import intrinsic
from pyopenvba.interpreter._objects import MemberSpec, VBAObject, method
from pyopenvba.interpreter._values import error, to_text

FILE_NOT_FOUND = 53


class ShellCalled(BaseException):
    """Not an Exception, which the VBA's error handlers would catch."""


class Shell(VBAObject):
    @method
    def ExpandEnvironmentStrings(self, text):
        return win32api.ExpandEnvironmentStrings(to_text(text))

    @method
    def Run(self, command, style, wait):
        assert (style, wait) == (0, True), "the window is hidden, and the macro waits"
        raise ShellCalled(command)


@intrinsic("Environ", "Expression", minimum=1)
def environ(interpreter, name):
    return os.environ.get(name, "")


@intrinsic("GetAttr", "PathName", minimum=1)
def file_attributes(interpreter, path):
    try:
        return win32api.GetFileAttributes(to_text(path))
    except win32api.error:
        raise error(FILE_NOT_FOUND) from None


def _for_pyopenvba(source):
    """It cannot read a comment after a directive, nor compare the text "False" with True as xlwings' defaults do."""
    source = re.sub(r"(?m)^( *#.*?) '.*", r"\1", source)
    return re.sub(r'(GetConfig\("SHOW CONSOLE", False\)) = True', r"CBool(\1)", source)


def load_macros(path, window):
    excel = ExcelApplication.open(path, with_vba=False)
    with ExcelFile(path) as file:
        modules = file.vba_modules()
    excel.add_module(_for_pyopenvba(modules["xlwings"]), name="xlwings")
    excel.add_module(modules["Buttons"], name="Buttons")
    excel.interpreter.host.create = {"WScript.Shell": Shell()}.get
    excel.application.vba_add_member(MemberSpec("Hwnd", "property", lambda application: window))
    excel.application.vba_add_member(MemberSpec("EnableCancelKey", "property", setter=lambda application, value: None))
    return excel


def shell_command(excel, macro, *arguments):
    """The command line that the macro hands to Windows, or None if it gives up first."""
    try:
        excel.run(macro, *arguments)
    except ShellCalled as call:
        return call.args[0]
    return None
