// The grid of allowed pairs: whole lines at a press, and a symmetric relation's mirror image.
const form = document.getElementById("term");
const boxes = new Map([...form.querySelectorAll("[name=pairs]")].map((box) => [box.value, box]));

function mirror(changed) {
  if (form.elements.direction.value === "directed") return;
  for (const box of changed) boxes.get(box.value.split("-").reverse().join("-")).checked = box.checked;
}

form.addEventListener("change", ({ target }) => {
  if (target.name === "pairs") mirror([target]);
  if (target.name === "direction") mirror([...boxes.values()].filter((box) => box.checked));
});

form.addEventListener("click", ({ target }) => {
  const { head, tail } = target.closest("[data-head], [data-tail]")?.dataset ?? {};
  if (!head && !tail) return;
  const line = [...boxes.values()].filter(({ value }) => value.split("-")[head ? 0 : 1] === (head ?? tail));
  const checked = !line.every((box) => box.checked);
  for (const box of line) box.checked = checked;
  mirror(line);
});

// As one field: a large grid has more boxes than the server takes fields.
form.addEventListener("formdata", ({ formData }) => formData.set("pairs", formData.getAll("pairs").join(" ")));
