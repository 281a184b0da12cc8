' Takes the place of xlwings' module, which LibreOffice cannot compile. The test fills in the braces.

Function RunPython(command As String)
End Function

Function ExecuteWindows(frozen As Boolean, program As String, python As String, path As String, arguments As String)
    WriteFile "command.txt", Split(arguments, """")(1)
    Shell program, 0, """{script}"" ""{folder}""", True
    ExecuteWindows = 0
End Function

Function ExpandEnvironmentStrings(ByVal path As String)
    ExpandEnvironmentStrings = path
End Function

' Tells the test where on the screen to click.
Sub Auto_Open()
    Dim form, view, n As Long, places As String
    Wait 1000
    form = ThisComponent.CurrentController.ActiveSheet.DrawPage.Forms.getByIndex(0)
    For n = 0 To form.Count - 1
        view = ThisComponent.CurrentController.getControl(form.getByIndex(n)).AccessibleContext
        places = places & form.getByIndex(n).Label & " " & (view.LocationOnScreen.X + view.Size.Width \ 2) _
            & " " & (view.LocationOnScreen.Y + view.Size.Height \ 2) & Chr(10)
    Next n
    WriteFile "places.txt", places
End Sub

Sub WriteFile(name As String, text As String)
    Dim stream
    stream = CreateUnoService("com.sun.star.io.TextOutputStream")
    stream.OutputStream = CreateUnoService("com.sun.star.ucb.SimpleFileAccess").openFileWrite(ConvertToURL("{folder}/" & name))
    stream.writeString text
    stream.closeOutput
End Sub
