import { chart } from "./chart.js";
import { $, call, onSubmit, report } from "./page.js";

const MODES = ["none", "nulls", "guard"];
const WARM_UP_SECONDS = 10;
const SECONDS_EACH = 13;
const FLOOD = "api/defence/flood";

const whole = (value) => Math.round(value).toLocaleString();
const percent = (value) => `${Math.round(value)}%`;
const millis = (value) => `${value.toFixed(1)} ms`;
const FORMATS = { database: whole, cache: whole, filter: whole, nulls: percent, hitRate: percent, median: millis, p95: millis };
const format = (measure, value) => (value == null ? "–" : FORMATS[measure](value));

const form = $("#flood");
const charts = [
  chart($("#lookups"), { cache: "cache", filter: "filter", database: "database" }),
  chart($("#hit-rate"), { hitRate: "cache" }, (min) => [Math.min(50, min ?? 50), 100]),
  chart($("#latency"), { p95: "p95", median: "median" }),
];
const underFlood = Object.fromEntries(MODES.map((mode) => [mode, []]));
let samples = [];
let previous;
let running = false;
let unreachable = false;
let tour;
let queue = Promise.resolve();

onSubmit(form, () => steer(async () => {
  if (running) showFlood(await call("DELETE", FLOOD));
  else await start();
  return running ? "The flood has started. It stops by itself." : "Stopped.";
}));

$("#modes").addEventListener("change", ({ target }) => report(form, () => steer(async () => {
  await choose(target.value);
  return "";
})));

$("#tour").addEventListener("click", () => form.reportValidity() && report(form, () => steer(async () => {
  // Otherwise the first defence would be blamed for a cold JVM and an empty cache.
  await choose(MODES[0]);
  await start(WARM_UP_SECONDS + MODES.length * SECONDS_EACH);
  playLater(0, WARM_UP_SECONDS);
  return `Warming up for ${WARM_UP_SECONDS} seconds…`;
})));

(async function poll() {
  await report(form, () => inTurn(refresh));
  setTimeout(poll, 1000 - (Date.now() % 1000));
})();

/** Requests take turns, so that an older answer never undoes a newer choice. */
function inTurn(action) {
  const result = queue.then(action);
  queue = result.catch(() => {});
  return result;
}

/** Whatever the user does ends the tour. */
function steer(action) {
  return inTurn(() => {
    clearTimeout(tour);
    return action();
  });
}

function playLater(step, seconds) {
  tour = setTimeout(() => report(form, () => inTurn(() => play(step))), seconds * 1000);
}

async function play(step) {
  await choose(MODES[step]);
  if (step === 0) samples = [];
  if (step + 1 < MODES.length) playLater(step + 1, SECONDS_EACH);
  return `Step ${step + 1} of ${MODES.length}: ${$("#modes :checked + b").textContent}.`;
}

async function start(seconds) {
  showFlood(await call("PUT", FLOOD, { rate: form.elements.rate.valueAsNumber, seconds }));
}

async function choose(mode) {
  // A sample then begins at the switch, and so belongs to one defence.
  previous = await call("PUT", "api/defence", { mode });
  $(`#modes [value=${mode}]`).checked = true;
}

async function refresh() {
  const wasUnreachable = unreachable;
  unreachable = true;
  const [reading, flood] = await Promise.all([call("GET", "api/defence"), call("GET", FLOOD)]);
  const ended = running && !flood.running;
  const flooded = running && flood.running && flood.unknownKeys > 0;
  $(`#modes [value=${reading.mode}]`).checked = true;
  showFlood(flood);
  if (!previous || reading.uptimeMillis < previous.uptimeMillis) {
    [samples, previous] = [[], reading];
  } else if (reading.uptimeMillis - previous.uptimeMillis > 500) {
    record(measure(previous, reading, flood), flooded);
    previous = reading;
  }
  (await call("GET", "actuator/bloomguard")).guards.forEach(showGuard);
  unreachable = false;
  if (ended) return "The flood has ended.";
  return wasUnreachable ? "" : undefined;
}

function measure(before, after, flood) {
  const seconds = (after.uptimeMillis - before.uptimeMillis) / 1000;
  const rate = (counter) => (counter(after) - counter(before)) / seconds;
  const hits = rate(({ shoppers }) => shoppers.cacheHits);
  const misses = rate(({ shoppers }) => shoppers.cacheMisses);
  const latency = flood.running ? flood.shopperLatency : null;
  return {
    mode: after.mode,
    from: before.uptimeMillis / 1000,
    to: after.uptimeMillis / 1000,
    database: misses + Math.max(0, rate(({ unknown, rejectedAfterCache }) => unknown.cacheMisses - rejectedAfterCache)),
    cache: hits + rate(({ unknown }) => unknown.cacheHits),
    filter: rate(({ rejectedByFilter }) => rejectedByFilter),
    nulls: (100 * after.cache.nulls) / Math.max(1, after.cache.capacity, after.cache.nulls + after.cache.products),
    hitRate: hits + misses ? (100 * hits) / (hits + misses) : null,
    median: latency?.medianMillis ?? null,
    p95: latency?.p95Millis ?? null,
  };
}

function record(sample, flooded) {
  for (const now of document.querySelectorAll("[data-now]")) now.textContent = format(now.dataset.now, sample[now.dataset.now]);
  if (flooded) underFlood[sample.mode] = [...underFlood[sample.mode].slice(-4), sample];
  // The charts stand still while the shop is idle, so that a finished run can be read.
  if (running || sample.database + sample.cache + sample.filter > 0) {
    const from = samples.at(-1)?.to ?? 0;
    samples = [...samples.slice(-99), { ...sample, from, to: from + sample.to - sample.from }];
    charts.forEach((draw) => draw(samples));
  }
  for (const { dataset: { measure }, cells } of document.querySelectorAll("[data-measure]")) {
    MODES.forEach((mode, column) => {
      const values = underFlood[mode].map((each) => each[measure]).filter((value) => value != null);
      const mean = values.length ? values.reduce((sum, value) => sum + value) / values.length : null;
      cells[column + 1].textContent = format(measure, mean);
    });
  }
}

function showFlood(flood) {
  running = flood.running;
  $("#toggle").textContent = running ? "Stop the flood" : "Start the flood";
}

/** A card is kept from one reading to the next, so that its button keeps the focus. */
function showGuard({ name, state, reason, rebuilding, keys, bytes, lookups, rebuilds, lastRebuild }) {
  let card = document.getElementById(name);
  if (!card) {
    card = $("#guards").appendChild($("#guard").content.firstElementChild.cloneNode(true));
    card.id = $("h2", card).textContent = name;
    $("button", card).ariaLabel = `Rebuild ${name}`;
    $("button", card).addEventListener("click", () => report(form, async () => {
      await call("POST", `actuator/bloomguard/${encodeURIComponent(name)}/rebuild`);
      return `Asked for a rebuild of ${name}.`;
    }));
  }
  $(".state", card).textContent = `${state.toLowerCase()}${rebuilding ? ", rebuilding" : ""}${reason ? `: ${reason}` : ""}`;
  $(".state", card).classList.toggle("problem", state !== "READY");
  $(".facts", card).textContent = [
    `${whole(keys)} keys in ${whole(bytes / 1024)} KiB`,
    `${whole(lookups.ABSENT)} lookups rejected`,
    lastRebuild ? `Build ${rebuilds} took ${whole(lastRebuild.millis)} ms` : "Not built yet",
  ].join("\n");
}
