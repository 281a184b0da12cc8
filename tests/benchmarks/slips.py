"""The share of slips caught, and the false alarms on a clean evening. Usage: slips.py [EVENINGS_PER_RULEBOOK]"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support.slips import SLIPS, outcomes

if __name__ == "__main__":
    seeds = range(1000, 1000 + int(sys.argv[1] if sys.argv[1:] else 50))
    runs = [outcomes(rules, seed, SLIPS) for rules in ("诗词32", "风云76") for seed in seeds]
    slips = [(name, *result) for _, caught in runs for name, result in caught.items()]
    alarms = Counter(finding.code for clean, _ in runs for finding in clean)
    print(f"{len(slips)} slips changed who goes out, on {len(runs)} evenings")
    print(f"caught: {sum(slip[1] for slip in slips) / len(slips):.1%}")
    print(f"caught at their row: {sum(slip[2] for slip in slips) / len(slips):.1%}")
    print(f"false alarms per clean evening: {alarms.total() / len(runs):.2f} {dict(alarms)}")
    print("missed:", dict(Counter(name for name, caught, _ in slips if not caught)))
    print("caught elsewhere:", dict(Counter(name for name, caught, at_row in slips if caught and not at_row)))
