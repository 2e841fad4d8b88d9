// The corpus and import pages: colours, filters, and files that are dropped or chosen.

function paint() {
  for (const node of document.querySelectorAll("[data-colour]")) {
    if (node.dataset.colour) node.style.setProperty("--colour", node.dataset.colour);
  }
}
paint();
document.addEventListener("htmx:afterSwap", paint);

const previewAgain = () => htmx.trigger("#choices #work", "choose");

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-filters] select")) target.form.requestSubmit();
  // Not for typed text: leaving the field by a click on Start would swap the button away.
  if (target.matches("#choices select, #choices [type=checkbox]")) previewAgain();
});

document.addEventListener("click", ({ target }) => {
  const choice = target.dataset.chooseAll;
  if (!choice) return;
  for (const option of document.querySelectorAll(`.mapping option[value="${choice}"]`)) {
    if (option.parentElement.value === "leave") option.selected = true;
  }
  previewAgain();
});

const drop = document.querySelector("form.drop");

function send(chosen) {
  if (!chosen.length) return;
  const size = chosen.reduce((sum, [, file]) => sum + file.size, 0);
  const tooMuch = chosen.length > drop.dataset.mostFiles || size > drop.dataset.megabytes * 2 ** 20;
  drop.querySelector("[data-too-much]").hidden = !tooMuch;
  drop.querySelector("[data-sending]").hidden = tooMuch;
  const list = new DataTransfer();
  if (!tooMuch) for (const [, file] of chosen) list.items.add(file);
  drop.querySelector("#folder").value = "";
  drop.querySelector("#files").files = list.files;
  drop.elements.paths.value = chosen.map(([path]) => path).join("\n");
  if (!tooMuch) drop.submit();
}

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((got) => entry.file(got))]];
  const reader = entry.createReader();
  const found = [];
  // A folder is listed a hundred entries at a time.
  for (let some; (some = await new Promise((got) => reader.readEntries(got))).length; ) {
    found.push(...(await Promise.all(some.map(filesIn))).flat());
  }
  return found;
}

if (drop) {
  drop.addEventListener("change", ({ target }) => {
    send([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
  });
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  document.addEventListener("dragleave", () => drop.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const read = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesIn(entry) : [[item.getAsFile().name, item.getAsFile()]];
    });
    send((await Promise.all(read)).flat());
  });
}
