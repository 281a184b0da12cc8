"""Describes the stand-in's classes in a type library, and registers that as Excel's.

xlwings then has pywin32 generate early-bound wrappers from it, as with the real Excel. Named arguments need them.
"""

import inspect
import os
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pythoncom

from support import excel

EXCEL_LIBRARY = "{00020813-0000-0000-C000-000000000046}"
SPECIAL_NUMBERS = {"__call__": pythoncom.DISPID_VALUE, "__iter__": pythoncom.DISPID_NEWENUM}
SYS_WIN64, CC_STDCALL = 3, 4
SPARE_PARAMETERS = 15  # for a method that takes *options, as Workbooks.Open does


@dataclass(frozen=True)
class Member:
    name: str
    parameters: tuple[str, ...] | None  # None for a property


def served_classes(base=excel.Com):
    return [each for child in base.__subclasses__() for each in (child, *served_classes(child))]


def interface_id(cls):
    return f"{{{uuid.uuid5(uuid.UUID(EXCEL_LIBRARY), cls.__name__)}}}"


@cache
def members(cls):
    """By dispatch number."""
    names = [name for name in dir(cls) if name[0].isupper() or name in SPECIAL_NUMBERS]
    return {
        SPECIAL_NUMBERS.get(name, n): Member(name, _parameters(getattr(cls, name))) for n, name in enumerate(names, 1)
    }


def _parameters(member):
    if not inspect.isfunction(member):
        return None
    _, *declared = inspect.signature(member).parameters.values()
    spare = [f"Spare{n}" for n in range(SPARE_PARAMETERS)]
    return tuple(name for each in declared for name in (spare if each.kind is each.VAR_POSITIONAL else [each.name]))


def _file():
    return str(Path(os.environ["WINDIR"], "stand-in.tlb"))


def register():
    library = pythoncom.CreateTypeLib2(SYS_WIN64, _file())
    library.SetGuid(EXCEL_LIBRARY)
    library.SetName("Excel")
    library.SetVersion(1, 9)
    library.SetLcid(0)
    for cls in served_classes():
        _describe(cls, library.CreateTypeInfo(cls.__name__, pythoncom.TKIND_DISPATCH))
    library.SaveAllChanges()
    pythoncom.RegisterTypeLib(pythoncom.LoadTypeLib(_file()), _file())


def _describe(cls, interface):
    interface.SetGuid(interface_id(cls))
    base = pythoncom.LoadTypeLib("stdole2.tlb").GetTypeInfoOfGuid(pythoncom.IID_IDispatch)
    interface.AddImplType(0, interface.AddRefTypeInfo(base))
    functions = []
    for number, member in members(cls).items():
        name = {"__call__": "_Default", "__iter__": "_NewEnum"}.get(member.name, member.name)
        if member.parameters is None:
            functions.append((_function(number, pythoncom.INVOKE_PROPERTYGET, 0), (name,)))
            functions.append((_function(number, pythoncom.INVOKE_PROPERTYPUT, 1), (name,)))
        else:
            functions.append(
                (_function(number, pythoncom.INVOKE_FUNC, len(member.parameters)), (name, *member.parameters))
            )
    for index, (function, names) in enumerate(functions):
        interface.AddFuncDesc(index, function)
        interface.SetFuncAndParamNames(index, names)
    interface.LayOut()


def _function(number, kind, parameter_count):
    """Every parameter is an optional variant, as most of Excel's are."""
    function = pythoncom.FUNCDESC()
    function.memid, function.invkind, function.funckind, function.callconv = (
        number,
        kind,
        pythoncom.FUNC_DISPATCH,
        CC_STDCALL,
    )
    optional = pythoncom.PARAMFLAG_FIN | pythoncom.PARAMFLAG_FOPT
    function.args = ((pythoncom.VT_VARIANT, optional, None),) * parameter_count
    function.cParamsOpt = parameter_count if kind == pythoncom.INVOKE_FUNC else 0
    function.rettype = (pythoncom.VT_VARIANT, 0, None)
    return function


@cache
def type_info(cls):
    return pythoncom.LoadTypeLib(_file()).GetTypeInfoOfGuid(interface_id(cls))
