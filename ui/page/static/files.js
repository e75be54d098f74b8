// Lets a form send files, by the same route as Attach.

// Gives the server's paths for those that the person picks, or nothing.
export async function pickFiles() {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  await new Promise((resolve) => Object.assign(picker, { onchange: resolve, oncancel: resolve }).click());
  if (!picker.files.length) return null;
  const body = new FormData();
  for (const file of picker.files) body.append("files", file);
  const reply = await fetch("/gradio_api/upload", { method: "POST", body }).catch(() => null);
  if (reply?.ok) return reply.json();
  alert(reply?.status === 413 ? "That file is larger than this site takes." : "The file could not be sent; try again.");
  return null;
}
