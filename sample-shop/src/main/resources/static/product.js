import { $, call, onSubmit, report } from "./page.js";

const form = $("#delete");
const query = new URLSearchParams(location.search);
let product;

report(form, async () => {
  const key = (query.get("id") ?? query.get("sku") ?? "").trim();
  // A browser would drop these from the path, and ask for something else.
  if (["", ".", ".."].includes(key)) throw new Error("A SKU starts with a letter or digit.");
  product = await call("GET", `api/products/${query.has("id") ? "id/" : ""}${encodeURIComponent(key)}`);
  document.title = $("h1").textContent = product.name;
  $("#price").textContent = product.price.toFixed(2);
  $("#sku").textContent = product.sku;
  $("#id").textContent = product.id;
  $("dl").hidden = $("button").hidden = false;
});

onSubmit(form, async () => {
  if (!confirm(`Delete ${product.name}?`)) return undefined;
  await call("DELETE", `api/products/${encodeURIComponent(product.sku)}`);
  $("dl").hidden = $("button").hidden = true;
  $("#back").focus();
  return `Deleted ${product.sku}.`;
});
