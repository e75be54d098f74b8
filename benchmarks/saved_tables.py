"""With no model, are the small exports of `saved` read rightly, and their questions answered?"""

import tempfile
from pathlib import Path

from benchmarks.messy import cases
from harness.table_cases import case_faults
from harness.table_questions import Asker


def main() -> None:
    files = [it for it in cases(__doc__, "saved") if it[0].suffix not in (".pdf", ".docx")]
    right = 0
    with tempfile.TemporaryDirectory() as folder, Asker() as asker:
        for path, case in files:
            if found := case_faults(asker, path, case, Path(folder)):
                print(f"{path.name}: {'; '.join(found)}")
            right += not found
    print(f"saved: {right} of {len(files)} tables right")


if __name__ == "__main__":
    main()
