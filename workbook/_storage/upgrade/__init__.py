"""Moving a game into a fresh workbook."""
