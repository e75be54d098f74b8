// Lets a Save menu take in the conversation's other answers, by pointing its links at those chosen.

export function listAnswers(menu) {
  const answers = [...document.querySelectorAll("#thread .save")].map((other) => other.dataset);
  const list = menu.querySelector(".answers");
  const boxes = answers.map(({ run }) => Object.assign(document.createElement("input"), { type: "checkbox", checked: run === menu.dataset.run }));
  list.hidden = answers.length < 2;
  list.lastElementChild.replaceChildren(...boxes.map((box, place) => {
    const label = document.createElement("label");
    label.append(box, answers[place].question);
    return label;
  }));
  list.onchange = () => pointLinks(menu, answers.filter((_, place) => boxes[place].checked));
  list.onchange();
}

function pointLinks(menu, chosen) {
  for (const link of menu.querySelectorAll("a[data-format]")) {
    const address = new URL(link.href);
    address.searchParams.delete("chosen");
    for (const { run } of chosen) address.searchParams.append("chosen", run);
    link.href = address.pathname + address.search;
    link.hidden = !chosen.some(({ formats }) => formats.split(" ").includes(link.dataset.format));
  }
}
