"""Is the gold answer in the answer's first 60 words, and is a question with no source declined?

For the second figure, each half of the articles is served in turn, and the questions on the
other half are asked.
"""

import argparse

from benchmarks.practice import arguments, holds, practice_web, read_lines, share

LEAD_WORDS = 60


def measure(options: argparse.Namespace, language: str) -> None:
    folder = options.data / f"xquad_{language}"
    pages = read_lines(folder / "pages.jsonl")
    cases = read_lines(folder / "questions.jsonl", options.limit)
    leading, cited, declined = [], [], []
    with practice_web(options, pages) as ask:
        for case in cases:
            claims = ask(case["question"]).claims
            answer = " ".join(claim.text for claim in claims)
            backed = [claim.text for claim in claims if claim.citations]
            leading.append(any(holds(answer, gold, LEAD_WORDS) for gold in case["answers"]))
            cited.append(any(holds(text, gold) for text in backed for gold in case["answers"]))
    print(f"{language}: gold answer in the first {LEAD_WORDS} words: {share(leading)}")
    print(f"{language}: gold answer in a cited sentence: {share(cited)}; {ask.cost()}", flush=True)
    for served in (pages[::2], pages[1::2]):
        titles = {page["title"] for page in served}
        unserved = [case for case in cases if case["gold"][0]["title"] not in titles]
        with practice_web(options, served) as ask:
            declined += [ask(case["question"]).status == "not_found" for case in unserved]
    print(f"{language}: declined when the article is not served: {share(declined)}", flush=True)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--languages", nargs="+", default=["en", "de", "es"])
    options = parser.parse_args()
    for language in options.languages:
        measure(options, language)


if __name__ == "__main__":
    main()
