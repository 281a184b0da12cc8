' A referee in LibreOffice: he types a ballot and saves, and closes the file when the test says so.
Sub Main
  Dim noOptions()
  book = StarDesktop.loadComponentFromURL("{book}", "_blank", 0, noOptions())
  ballots = book.Sheets.getByName("投票")
  ballots.getCellRangeByName("A3").Value = 1
  ballots.getCellRangeByName("C3").Formula = "=DATE(2026;1;6)+TIME(19;10;5)"
  ballots.getCellRangeByName("D3").String = "乙"
  ballots.getCellRangeByName("E3").String = "长亭柳"
  book.store()
  Do Until FileExists("{signal}")
    Wait 100
  Loop
  ballots.getCellRangeByName("A4").Value = 1
  ballots.getCellRangeByName("D4").String = "丙"
  ballots.getCellRangeByName("E4").String = "长亭柳"
  book.store()
  book.close(True)
  StarDesktop.terminate()
End Sub
