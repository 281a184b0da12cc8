"""Reading and patching the XML inside a workbook file."""
