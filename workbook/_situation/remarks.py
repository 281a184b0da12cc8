"""What the referee is asked or reminded of, as values. A front end shows each by its severity."""

from dataclasses import dataclass
from enum import StrEnum
from textwrap import indent

from ...engine._model.findings import Finding


class Severity(StrEnum):
    PLAIN = "plain"
    CAUTION = "caution"
    URGENT = "urgent"  # it may change who goes out, or give a secret away


@dataclass(frozen=True)
class Remark:
    text: str
    severity: Severity = Severity.PLAIN
    quoted: str = ""  # the post or message that it speaks of

    def __str__(self) -> str:
        return f"{self.text}\n{indent(self.quoted, '　　')}" if self.quoted else self.text


def caution(text: str) -> Remark:
    return Remark(f"注意：{text}", Severity.CAUTION)


def urgent(text: str) -> Remark:
    return Remark(text, Severity.URGENT)


def alarm(finding: Finding) -> Remark:
    return urgent(f"要紧（{finding.place}）：{finding.problem}{finding.stakes}")


@dataclass(frozen=True)
class Question:
    title: str
    remarks: tuple[Remark, ...] = ()

    def __str__(self) -> str:
        """For a dialog or a terminal, which have no colours."""
        lines = (("" if each.severity is Severity.PLAIN else "\n") + str(each) for each in self.remarks)
        return f"{self.title}\n\n" + "\n".join(lines).strip() if self.remarks else self.title
