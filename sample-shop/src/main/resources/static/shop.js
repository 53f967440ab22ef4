import { $, call, onSubmit, report } from "./page.js";

const list = $("#products");
const more = $("#more");
const signUp = $("#sign-up");
let search;

report($("#search"), () => startSearch(""));
onSubmit($("#search"), ({ q }) => startSearch(q));

more.addEventListener("click", async () => {
  const shown = list.children.length;
  await report($("#search"), () => showPage(search));
  (list.children[shown] ?? list.lastElementChild)?.firstElementChild.focus();
});

onSubmit($("#add"), async ({ sku, name, price }) => {
  const product = await call("POST", "api/products", { sku: sku.trim(), name: name.trim(), price: Number(price) });
  $("#add").reset();
  $("#search").reset();
  await report($("#search"), () => startSearch(""));
  return `Added ${product.sku}.`;
});

onSubmit(signUp, async ({ email }) => `Signed up ${(await call("POST", "api/customers", { email })).email}.`);

signUp.addEventListener("input", ({ target: field }) => report(signUp, async () => {
  const email = field.value;
  if (!field.validity.valid) return "";
  const { taken } = await call("GET", `api/customers/taken?${new URLSearchParams({ email })}`);
  if (email !== field.value) return undefined;
  if (taken) throw new Error("This e-mail address is taken.");
  return "This e-mail address is free.";
}));

function startSearch(q) {
  search = { q };
  list.replaceChildren();
  return showPage(search);
}

/** One request reads only a part of a large table, so this goes on until it finds something or a new search begins. */
async function showPage(mine) {
  more.hidden = true;
  let page;
  do {
    page = await call("GET", `api/products?${new URLSearchParams(mine)}`);
    if (mine !== search) return undefined;
    mine.from = page.next;
    $("#search output").textContent = page.products.length ? "" : "Searching…";
  } while (page.next && !page.products.length);
  list.append(...page.products.map(card));
  more.hidden = !page.next;
  return list.children.length ? `Showing ${list.children.length}, newest first.` : "No product matches.";
}

function card({ id, sku, name, price }) {
  const item = document.createElement("li");
  const link = item.appendChild(document.createElement("a"));
  link.href = `product.html?id=${id}`;
  link.textContent = name;
  item.appendChild(document.createElement("small")).textContent = sku;
  item.appendChild(document.createElement("b")).textContent = price.toFixed(2);
  return item;
}
