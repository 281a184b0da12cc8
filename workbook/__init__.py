"""The workbook, for scripts."""
