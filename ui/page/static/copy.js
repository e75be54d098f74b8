// Copy puts an answer on the clipboard as Markdown, and as formatted text for mail and documents.

const SHOWN_MS = 2000;
const TYPES = ["text/plain", "text/html"];

// For a page served without HTTPS, or in a frame that is denied the clipboard.
function copyByCommand(contents) {
  const fill = (event) => {
    event.preventDefault();
    for (const type of TYPES) event.clipboardData.setData(type, contents[type]);
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

async function copyAnswer(address) {
  const contents = fetch(address).then((reply) => (reply.ok ? reply.json() : Promise.reject(reply)));
  try {
    // Safari allows this only during the click, so it is handed promises.
    const blobs = TYPES.map((type) => [type, contents.then((all) => new Blob([all[type]], { type }))]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    return contents.then(copyByCommand, () => false);
  }
}

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  target.textContent = (await copyAnswer(target.dataset.copy)) ? "Copied" : "Not copied; use Save";
  setTimeout(() => (target.textContent = "Copy"), SHOWN_MS);
});
