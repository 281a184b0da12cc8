"""Serves the stand-in to other processes as Excel serves itself: through its window, as IDispatch objects."""

import ctypes
import traceback
from functools import cache

import pythoncom
import win32con
import win32gui
import winerror
from win32com.server import policy, util
from win32com.server.exception import COMException
from windows.guest.type_library import members, type_info

from support.excel import Com, ComError

WM_GETOBJECT, OBJID_NATIVEOM = 0x3D, -16

# Tracebacks of what the stand-in did not expect. The product would take each for a refusal by Excel, and carry on.
surprises = []
_served = []


class Dispatcher(policy.BasicWrapPolicy):
    def _wrap_(self, served):
        super()._wrap_(served)
        self._obj_ = served

    def _GetTypeInfoCount_(self):
        return 1

    def _GetTypeInfo_(self, index, locale):
        return 0, type_info(type(self._obj_))

    def _getdispid_(self, name, flags):
        for number, member in members(type(self._obj_)).items():
            if member.name.lower() == name.lower():
                return number
        surprises.append(f"{type(self._obj_).__name__} has no {name}")
        raise COMException(scode=winerror.DISP_E_UNKNOWNNAME)

    def _invokeex_(self, number, locale, flags, arguments, named, provider):
        member = members(type(self._obj_))[number]
        try:
            result = _outgoing(self._use(member, flags, [_incoming(argument) for argument in arguments]))
        except Exception as error:
            if not isinstance(error, ComError):
                surprises.append(traceback.format_exc())
            raise COMException(str(error), scode=winerror.E_FAIL) from None
        return (result,) if isinstance(result, tuple) else result  # pywin32 takes a tuple for several results

    def _use(self, member, flags, arguments):
        if flags & pythoncom.DISPATCH_PROPERTYPUT:
            return setattr(self._obj_, member.name, *arguments)
        if member.name == "__iter__":
            return util.NewEnum([_outgoing(item) for item in self._obj_])
        found = getattr(self._obj_, member.name)
        if member.parameters is None:
            return found
        while arguments and arguments[-1] is ...:
            arguments.pop()
        return found(*(None if argument is ... else argument for argument in arguments))


def _incoming(value):
    """An argument that was left out becomes an ellipsis."""
    if isinstance(value, tuple):
        return [_incoming(item) for item in value]
    if isinstance(value, pythoncom.TypeIIDs[pythoncom.IID_IDispatch]):
        return util.unwrap(value)
    return ... if value == winerror.DISP_E_PARAMNOTFOUND else value


def _outgoing(value):
    """pywin32 cannot send an error cell as VT_ERROR. It goes as the integer that pywin32 makes of one on arrival."""
    return util.wrap(value, usePolicy=Dispatcher) if isinstance(value, Com) else value


def serve(excel):
    """Put this stand-in behind Excel's window, and give that window."""
    _served[:] = [_outgoing(excel.book)]  # Excel gives a Window, of which xlwings takes only the Application
    type(excel).Hwnd = _main_window()
    return type(excel).Hwnd


@cache
def _main_window():
    """Open the nested windows in which xlwings looks for Excel. They answer while this thread pumps messages."""

    def give_object(window, message, flags, wanted):
        if ctypes.c_int32(wanted).value != OBJID_NATIVEOM:
            return 0
        return _reference(_served[0], flags)

    window = 0
    for name in ("XLMAIN", "XLDESK", "EXCEL7"):
        kind = win32gui.WNDCLASS()
        kind.lpszClassName, kind.lpfnWndProc = name, {WM_GETOBJECT: give_object}
        style = win32con.WS_CHILD if window else win32con.WS_OVERLAPPED
        window = win32gui.CreateWindow(win32gui.RegisterClass(kind), name, style, 0, 0, 9, 9, window, 0, 0, None)
    return win32gui.FindWindow("XLMAIN", None)


def _reference(served, flags):
    """The number through which another process gets the object. pywin32 does not wrap LresultFromObject."""
    interface, pointer = bytes(pythoncom.IID_IDispatch), ctypes.c_void_p()
    to_pointer = ctypes.PyDLL(pythoncom.__file__).PyCom_InterfaceFromPyObject
    to_pointer(ctypes.py_object(served), interface, ctypes.byref(pointer), False)
    return ctypes.windll.oleacc.LresultFromObject(interface, flags, pointer)
