"""Main-text F1 on saved web pages, by the method of scrapinghub's article extraction benchmark.

Texts are compared as bags of 4-word shingles. Precision and recall are averaged over pages.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

from tools.documents.read import read_bytes

SHINGLE = 4


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    starts = range(max(1, len(words) - SHINGLE + 1)) if words else ()
    return Counter(tuple(words[start : start + SHINGLE]) for start in starts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data / "articles"
    precisions, recalls, seconds, dated = [], [], [], 0
    for line in (folder / "gold.jsonl").read_bytes().splitlines():
        page = json.loads(line)
        markup = gzip.decompress((folder / page["file"]).read_bytes())
        started = time.process_time()
        content = read_bytes(markup, "html", page["url"])
        seconds.append(time.process_time() - started)
        found, gold = shingles("\n".join(content.lines)), shingles(page["text"])
        shared = (found & gold).total()
        if found:
            precisions.append(shared / found.total())
        if gold:
            recalls.append(shared / gold.total())
        dated += content.published is not None
    precision, recall = mean(precisions), mean(recalls)
    f1 = 2 * precision * recall / (precision + recall)
    print(f"{len(seconds)} pages: F1 {f1:.3f} (precision {precision:.3f}, recall {recall:.3f})")
    print(f"{dated} with a publication date; median {median(seconds) * 1000:.0f} ms of CPU a page")


if __name__ == "__main__":
    main()
