Attribute VB_Name = "Buttons"
' The buttons' macros. This file stays ASCII, because VBA stores source in one code page;
' the Chinese that it shows is kept on the xlwings.conf sheet.
Option Explicit

Public Sub OnNextStep()
    Press "next_step"
End Sub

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

Public Sub OnExportCalendar()
    Press "export_calendar"
End Sub

Public Sub OnResolveAgain()
    Press "resolve_again"
End Sub

Public Sub OnMerge()
    Press "merge"
End Sub

Public Sub OnNextGame()
    Press "next_game"
End Sub

Public Sub OnAcknowledge()
    Press "acknowledge"
End Sub

Public Sub OnAcceptRuling()
    Press "accept_ruling"
End Sub

Public Sub OnLogIn()
    Press "log_in"
End Sub

Public Sub OnSend()
    Press "send"
End Sub

Public Sub OnReadInbox()
    Press "read_inbox"
End Sub

Public Sub OnCopyNextPost()
    Press "copy_next_post"
End Sub

Public Sub OnUndoSent()
    Press "undo_sent"
End Sub

Public Sub OnUndo()
    Press "undo"
End Sub

Public Sub OnHistory()
    Press "history"
End Sub

Public Sub OnRestore()
    Press "restore"
End Sub

Public Sub OnSelfCheck()
    Press "self_check"
End Sub

' Python calls this, so as to learn in one call what would take it five for each sheet.
' If it fails it returns nothing, and Python asks each sheet itself.
Public Function Survey(ByVal mostCells As Double) As Variant
    Dim answers() As Variant, n As Long, sheet As Object, used As Object, values As Variant
    On Error GoTo Done
    ReDim answers(1 To ThisWorkbook.Worksheets.Count)
    For n = 1 To ThisWorkbook.Worksheets.Count
        Set sheet = ThisWorkbook.Worksheets(n)
        Set used = sheet.UsedRange
        values = Empty
        If CDbl(used.Rows.Count) * used.Columns.Count <= mostCells Then values = used.Value
        answers(n) = Array(sheet.Name, sheet.Visible, used.Address, used.MergeCells, values)
    Next n
    Survey = answers
Done:
End Function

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
    Dim python As String, code As String, fault As String
    On Error GoTo Failed
    python = FindPython()
    ' xlwings would say this in English.
    If python = "" Then
        Alarm Setting("FENGYUN_NO_PYTHON")
        Exit Sub
    End If
    SayStarting
    LeaveEscapeToPython
    code = "from fengyun.macros.buttons import press; press('" & action & "')"
    If OnMac() Then
        If RunPython(code) = 0 Then Exit Sub
    Else
        ' What RunFrozenPython calls, but with its result. RunPython would import pandas before the code could stop it.
        ' With -P, a stray .py file in Excel's current folder is not imported.
        If ExecuteWindows(True, python, python, "", "-P -c """ & code & """") = 0 Then Exit Sub
    End If
    Alarm Setting("FENGYUN_FAILED")
    Exit Sub
Failed:
    ' Python never ran, so doctor would find nothing. Security software that stops cmd.exe gives error 70.
    fault = " (" & Err.Number & ": " & Err.Description & ")"
    Alarm Setting("FENGYUN_BLOCKED") & fault
End Sub

' Python replaces this line. It stays if Python dies unheard, as on a Mac, where RunPython does not wait.
' Writing a cell would end copy mode, and a table copied in Excel would be gone before Python read it.
Public Sub SayStarting()
    Dim copying As Boolean
    On Error Resume Next
    copying = Application.CutCopyMode <> 0
    If Not copying Then Say Setting("FENGYUN_STARTING")
End Sub

' Esc stops the sending. Excel would also break into this macro with it, and offer the debugger.
' Excel resets this when the macro ends.
Private Sub LeaveEscapeToPython()
    On Error Resume Next
    If Not OnMac() Then Application.EnableCancelKey = 0
End Sub

' The installer's Python comes first, since the recorded one may be that of another referee's computer.
Private Function FindPython() As String
    Dim candidate As Variant, python As String
    If OnMac() Then
        ' Excel's sandbox hides most files there, so only the setting can be checked.
        FindPython = Setting("INTERPRETER_MAC")
        Exit Function
    End If
    For Each candidate In Array("%LOCALAPPDATA%\fengyun\python.exe", Setting("INTERPRETER_WIN"))
        python = ExpandEnvironmentStrings(candidate)
        If python <> "" Then
            If FileExists(python) Then
                FindPython = python
                Exit Function
            End If
        End If
    Next candidate
End Function

Private Function OnMac() As Boolean
    #If Mac Then
        OnMac = True
    #Else
        OnMac = False
    #End If
End Function

Private Sub Alarm(ByVal message As String)
    On Error Resume Next
    Application.ScreenUpdating = True
    Say message
    ThisWorkbook.Worksheets(Setting("FENGYUN_SHEET")).Activate
End Sub

' A cell, not MsgBox, which garbles Chinese unless Windows itself is set to Chinese.
Private Sub Say(ByVal message As String)
    On Error Resume Next
    ThisWorkbook.Worksheets(Setting("FENGYUN_SHEET")).Range(Setting("FENGYUN_CELL")).Value = message
End Sub

' Not xlwings' GetConfig, which ignores the sheet in any program but Excel.
Private Function Setting(ByVal key As String) As String
    Dim conf As Object, n As Long
    Set conf = ThisWorkbook.Worksheets("xlwings.conf")
    For n = 1 To 40
        If UCase(conf.Cells(n, 1).Value) = key Then Setting = conf.Cells(n, 2).Value
    Next n
End Function
