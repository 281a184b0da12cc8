"""Rewrites the table of settings in rules.md from their declarations and the presets."""

import re
from datetime import date
from pathlib import Path

from fengyun.engine._model.rules import DEFAULT, SETTINGS
from fengyun.workbook._sheets.presets import preset_sheets
from fengyun.workbook._sheets.schema import RULES
from fengyun.workbook._sheets.table import open_table

PAGE = Path(__file__).with_name("rules.md")
PRESETS = ("诗词32", "风云76")


def values_of(preset):
    rows = open_table(preset_sheets(preset, date.today()), RULES, [])
    return {row.text("设置"): row.text("值") + f" {DEFAULT}" * (row.text("出处") == DEFAULT) for row in rows}


def table():
    presets = [values_of(preset) for preset in PRESETS]
    rows = [(name, *(values[name] for values in presets), setting.meaning) for name, setting in SETTINGS.items()]
    head = f"| Setting | {' | '.join(PRESETS)} | Meaning |\n|---|---|---|---|\n"
    return head + "".join(f"| {' | '.join(row)} |\n" for row in rows)


if __name__ == "__main__":
    PAGE.write_text(re.sub(r"\| Setting \|.*\n(\|.*\n)+", table(), PAGE.read_text("utf-8")), "utf-8")
