Attribute VB_Name = "Buttons"
' The buttons' macros. This file stays ASCII, because VBA stores source in one code page;
' the Chinese that it shows is kept on the xlwings.conf sheet.
Option Explicit

Public Sub OnImportBallots()
    Press "import_ballots"
End Sub

Public Sub OnCheck()
    Press "check"
End Sub

Public Sub OnRecompute()
    Press "recompute"
End Sub

Public Sub OnResolve()
    Press "resolve"
End Sub

Public Sub OnImportSignUps()
    Press "import_sign_ups"
End Sub

Public Sub OnDraw()
    Press "draw"
End Sub

Public Sub OnAdjustSchedule()
    Press "adjust_schedule"
End Sub

Public Sub OnReopen()
    Press "reopen"
End Sub

Public Sub OnExportReview()
    Press "export_review"
End Sub

' Excel ignores a click on a link to a hidden sheet, but still tells ThisWorkbook, which calls this.
Public Sub OpenHiddenSheet(ByVal place As String)
    Dim cut As Long, title As String, sheet As Object
    On Error GoTo Done
    cut = InStrRev(place, "!")
    title = Left(place, cut - 1)
    If Left(title, 1) = "'" Then title = Replace(Mid(title, 2, Len(title) - 2), "''", "'")
    Set sheet = ThisWorkbook.Worksheets(title)
    If sheet.Visible = xlSheetVisible Then Exit Sub
    sheet.Visible = xlSheetVisible
    sheet.Activate
    sheet.Range(Mid(place, cut + 1)).Select
Done:
End Sub

Private Sub Press(ByVal action As String)
    On Error GoTo Failed
    ' RunPython would say this in English.
    If Not HasInterpreter() Then
        Alarm "FENGYUN_NO_PYTHON"
        Exit Sub
    End If
    ' Python replaces this line. It stays if Python dies unheard, as on a Mac, where RunPython does not wait.
    Say "FENGYUN_STARTING"
    If RunPython("from fengyun.macros.buttons import press; press('" & action & "')") = 0 Then Exit Sub
Failed:
    Alarm "FENGYUN_FAILED"
End Sub

Private Function HasInterpreter() As Boolean
    Dim interpreter As String
    #If Mac Then
        ' Excel's sandbox hides most files there, so only the setting can be checked.
        HasInterpreter = Setting("INTERPRETER_MAC") <> ""
    #Else
        interpreter = Setting("INTERPRETER_WIN")
        If interpreter <> "" Then HasInterpreter = FileExists(ExpandEnvironmentStrings(interpreter))
    #End If
End Function

Private Sub Alarm(ByVal key As String)
    On Error Resume Next
    Application.ScreenUpdating = True
    Say key
    ThisWorkbook.Worksheets(Setting("FENGYUN_SHEET")).Activate
End Sub

' A cell, not MsgBox, which garbles Chinese unless Windows itself is set to Chinese.
Private Sub Say(ByVal key As String)
    On Error Resume Next
    ThisWorkbook.Worksheets(Setting("FENGYUN_SHEET")).Range(Setting("FENGYUN_CELL")).Value = Setting(key)
End Sub

' Not xlwings' GetConfig, which ignores the sheet in any program but Excel.
Private Function Setting(ByVal key As String) As String
    Dim conf As Object, n As Long
    Set conf = ThisWorkbook.Worksheets("xlwings.conf")
    For n = 1 To 40
        If UCase(conf.Cells(n, 1).Value) = key Then Setting = conf.Cells(n, 2).Value
    Next n
End Function
