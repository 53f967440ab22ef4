// Every page writes what the server sends with textContent, so that names and keys stay text.

export const $ = (selector, within = document) => within.querySelector(selector);

/** Gives the answer's JSON, or throws an error whose message can be shown. */
export async function call(method, url, body) {
  const options = body && { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(url, { method, ...options }).catch(() => {
    throw new Error("The shop is not answering.");
  });
  // A delete has no body, and the web server refuses some paths itself, with a page that is not JSON.
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(answer.detail ?? `The shop refused the request (${response.status}).`);
  return answer;
}

/** Shows the action's result, if it has one, or its error in the form's output. */
export async function report(form, action) {
  const output = $("output", form);
  const [text, failed] = await action().then((result) => [result, false], (error) => [error.message, true]);
  if (text === undefined || text === output.textContent) return;
  output.textContent = text;
  output.classList.toggle("problem", failed);
}

export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    report(form, () => action(Object.fromEntries(new FormData(form))));
  });
}
