; The installer and the uninstaller. `build` defines VERSION, STAGE and OUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
AllowSkipFiles off
Name "风云"
OutFile "${OUT}"
BrandingText "风云 ${VERSION}"

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\fengyun"
!define MANIFEST "$INSTDIR\installed.txt"
!define ICON "$INSTDIR\fengyun.ico"
!define LAUNCHER "-m fengyun_launcher"
; pywin32 keeps its generated wrappers here if the folder exists. Otherwise it uses Temp, which cleaners empty.
!define WRAPPERS "$INSTDIR\Lib\site-packages\win32com\gen_py"

!define MUI_ICON "${STAGE}/payload/fengyun.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TITLE "安装风云 ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "风云替哨子数票、算出局、写公告。$\n$\n安装不用联网，也不用管理员权限。\
  装过旧版的，会直接升级；你的工作簿不受影响。"
!define MUI_FINISHPAGE_TITLE "装好了"
!define MUI_FINISHPAGE_TEXT "以后双击桌面上的「风云」就能开始，「开始」菜单里也有。"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "现在就打开风云"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenDesk
!define MUI_UNCONFIRMPAGE_TEXT_TOP "只删除风云的程序。你的工作簿和备份都会留着。"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE SimpChinese

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} ProductName "风云"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} FileDescription "风云安装程序"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} FileVersion "${VERSION}"
VIAddVersionKey /LANG=${LANG_SIMPCHINESE} LegalCopyright "MIT 许可证"

; Ends with exit code 2.
!macro Refuse message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; Runs a step of fengyun_setup.py with no window, and leaves its exit code in $0.
!macro PythonStep step
  nsExec::ExecToLog '"$INSTDIR\python.exe" -m fengyun_setup ${step}'
  Pop $0
!macroend

; Sets the error flag if the program is running, since Windows then lets nobody write to it.
!macro ProbeRunning program
  ${If} ${FileExists} "$INSTDIR\${program}"
    SetFileAttributes "$INSTDIR\${program}" NORMAL
    FileOpen $0 "$INSTDIR\${program}" a
    FileClose $0
  ${EndIf}
!macroend

!macro AnnouncePath
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; NSIS needs a copy of each function for the uninstaller, with "un." before its name.
!macro SharedFunctions un
  Function ${un}Begin
    System::Call 'kernel32::CreateMutex(p 0, i 0, t "fengyun-setup") p .r0 ?e'
    Pop $0
    ${If} $0 = 183 ; ERROR_ALREADY_EXISTS
      !insertmacro Refuse "风云的安装或卸载程序已经开着了。请先等它结束。"
    ${EndIf}
    ; Workbooks look for Python through this variable, so the place is not a choice.
    ReadEnvStr $0 LOCALAPPDATA
    ${If} $0 == ""
      StrCpy $0 $LOCALAPPDATA
    ${EndIf}
    StrCpy $INSTDIR "$0\fengyun"
  FunctionEnd

  Function ${un}WaitUntilUnused
    ${Do}
      ClearErrors
      !insertmacro ProbeRunning python.exe
      !insertmacro ProbeRunning pythonw.exe
      ${IfNot} ${Errors}
        Return
      ${EndIf}
      ${IfNot} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION|MB_DEFBUTTON2 "风云还在运行（关掉页面后，它还会再等一阵）。\
        要现在结束它，然后继续吗？$\n$\n页面上还没写进工作簿的内容会丢失。" /SD IDNO IDYES`
        SetErrorLevel 2
        Quit
      ${EndIf}
      !insertmacro PythonStep stop
      Sleep 500
    ${Loop}
  FunctionEnd

  ; Only what the manifest names, and a folder only once it is empty: a game may have been saved here.
  Function ${un}RemoveProgram
    RMDir /r "${WRAPPERS}"
    ClearErrors
    FileOpen $0 "${MANIFEST}" r
    ${DoUntil} ${Errors}
      FileRead $0 $1
      ${If} $1 == ""
        ${Break}
      ${EndIf}
      StrCpy $1 $1 -2 ; the line's end
      StrCpy $2 $1 "" -1
      ${If} $2 == "\"
        RMDir "$INSTDIR\$1"
      ${ElseIf} $1 != ""
        Delete "$INSTDIR\$1"
      ${EndIf}
      ClearErrors
    ${Loop}
    FileClose $0
  FunctionEnd
!macroend
!insertmacro SharedFunctions ""
!insertmacro SharedFunctions "un."

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${AndIfNot} ${Silent}
    !insertmacro Refuse "风云需要 Windows 10 或更新的系统，这台电脑装不了。"
  ${EndIf}
  Call Begin
FunctionEnd

Function un.onInit
  Call un.Begin
FunctionEnd

Function OpenDesk
  Exec '"$INSTDIR\pythonw.exe" ${LAUNCHER}'
FunctionEnd

Section
  Call WaitUntilUnused
  SetDetailsPrint textonly
  DetailPrint "正在清理旧版本……"
  SetDetailsPrint none
  Call RemoveProgram

  ; The manifest and the uninstaller come first, so that an installation that stops halfway can be redone or removed.
  SetDetailsPrint textonly
  SetOutPath "$INSTDIR"
  File "${STAGE}/installed.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${LISTING}" DisplayName "风云"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  File /r "${STAGE}/payload/*"
  CreateDirectory "${WRAPPERS}"

  SetDetailsPrint both
  DetailPrint "正在做第一次运行的准备，可能要一分钟……"
  !insertmacro PythonStep finish
  ${If} $0 != 0
    !insertmacro Refuse "文件已经装好，但程序启动不了，多半是被杀毒软件拦住了。请在杀毒软件里放行这个文件夹，再安装一次：\
      $\n$INSTDIR"
  ${EndIf}
  !insertmacro AnnouncePath

  SetOutPath "$DOCUMENTS" ; where a shortcut starts
  CreateShortcut "$DESKTOP\风云.lnk" "$INSTDIR\pythonw.exe" "${LAUNCHER}" "${ICON}"
  CreateShortcut "$SMPROGRAMS\风云.lnk" "$INSTDIR\pythonw.exe" "${LAUNCHER}" "${ICON}"
SectionEnd

Section Uninstall
  Call un.WaitUntilUnused
  !insertmacro PythonStep leave
  !insertmacro AnnouncePath
  Delete "$DESKTOP\风云.lnk"
  Delete "$SMPROGRAMS\风云.lnk"
  Call un.RemoveProgram
  Delete "${MANIFEST}"
  Delete "$INSTDIR\uninstall.exe"
  DeleteRegKey HKCU "${LISTING}"
  RMDir "$INSTDIR"
SectionEnd
