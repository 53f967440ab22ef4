// Everything from the server is written with textContent, so that names and SKUs stay text.

const find = document.querySelector("#find");
const add = document.querySelector("#add");

find.addEventListener("submit", (event) => {
  event.preventDefault();
  const sku = find.elements.sku.value.trim();
  // A browser would drop these from the path, and ask for something else.
  if (["", ".", ".."].includes(sku)) {
    report(find, "A SKU starts with a letter or digit.", false);
  } else {
    send(find, "Found", `api/products/${encodeURIComponent(sku)}`);
  }
});

add.addEventListener("submit", (event) => {
  event.preventDefault();
  const { sku, name, price } = Object.fromEntries(new FormData(add));
  send(add, "Added", "api/products", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ sku: sku.trim(), name: name.trim(), price: Number(price) }),
  });
});

for (const example of document.querySelectorAll("#examples button")) {
  example.addEventListener("click", () => {
    find.elements.sku.value = example.textContent;
    find.requestSubmit();
  });
}

showGuard();
setInterval(showGuard, 2000);

async function send(form, verb, url, options) {
  try {
    const response = await fetch(url, options);
    // The web server refuses some paths itself, with a page that is not JSON.
    const body = await response.json().catch(() => ({}));
    const text = response.ok
      ? `${verb} ${body.sku}\n${body.name} · ${body.price.toFixed(2)}`
      : (body.detail ?? `The shop refused the request (${response.status}).`);
    report(form, text, response.ok);
  } catch {
    report(form, "The shop is not answering.", false);
  }
  showGuard();
}

function report(form, text, ok) {
  const output = form.querySelector("output");
  output.textContent = text;
  output.classList.toggle("problem", !ok);
}

async function showGuard() {
  const state = document.querySelector("#guard-state");
  const counters = document.querySelector("#counters");
  try {
    const { guards } = await (await fetch("actuator/bloomguard")).json();
    const guard = guards.find(({ name }) => name === "product-sku");
    const lookups = Object.values(guard.lookups).reduce((sum, count) => sum + count, 0);
    state.textContent = `${guard.name} is ${guard.state.toLowerCase()}. ${guard.reason ?? ""}`;
    counters.replaceChildren(
      counter("Lookups stopped", guard.lookups.ABSENT),
      counter("Lookups let through", lookups - guard.lookups.ABSENT),
      counter("Keys in the filter", guard.keys),
      counter("Filter size, KiB", Math.round(guard.bytes / 1024)),
    );
  } catch {
    state.textContent = "No guard is reporting: it is switched off, or the shop is not answering.";
    counters.replaceChildren();
  }
}

function counter(label, value) {
  const box = document.createElement("div");
  box.appendChild(document.createElement("dt")).textContent = label;
  box.appendChild(document.createElement("dd")).textContent = value.toLocaleString();
  return box;
}
