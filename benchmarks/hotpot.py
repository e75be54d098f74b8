"""Two-hop questions: do both gold paragraphs reach the first 1,200 words of evidence?"""

from benchmarks.practice import arguments, holds, practice_web, read_lines, share
from tools.evidence import Passage

EVIDENCE_WORDS = 1200


def main() -> None:
    options = arguments(__doc__).parse_args()
    folder = options.data / "hotpot"
    both, answered = [], []
    with practice_web(options, read_lines(folder / "pages.jsonl")) as ask:
        for case in read_lines(folder / "questions.jsonl", options.limit):
            draft = ask(case["question"])
            evidence = " ".join(item.text for item in draft.evidence if isinstance(item, Passage))
            both.append(all(holds(evidence, gold["text"], EVIDENCE_WORDS) for gold in case["gold"]))
            answered.append(bool(draft.claims))
    print(f"both gold paragraphs in the first {EVIDENCE_WORDS:,} words of evidence: {share(both)}")
    print(f"not declined: {share(answered)}; {ask.cost()}")


if __name__ == "__main__":
    main()
