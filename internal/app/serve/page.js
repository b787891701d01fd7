"use strict";

const byId = (id) => document.getElementById(id);
const percent = (share) => (100 * share).toFixed(1) + "%";
const reasons = {
  empty: "it has no text",
  no_evidence: "it has nothing that the model knows",
  low_confidence: "the model is not sure enough",
};
const mostRows = 500;
let latest = 0; // Only the last question's answer is shown.

// Children that are strings become text, never markup.
function element(tag, properties, ...children) {
  const e = Object.assign(document.createElement(tag), properties);
  e.append(...children);
  return e;
}

async function call(path, body) {
  const token = byId("token").value.trim();
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: token ? { Authorization: "Bearer " + token } : {},
    body,
  });
  const answer = await response.json();
  byId("login").hidden = response.status !== 401;
  if (response.status === 401) throw new Error(token ? "That is not the server's token." : "");
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

function complain(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

// There is a box for each column that the model reads. What was typed outlasts a new model.
function showBoxes({ columns, vector, vector_length }) {
  const boxes = () => [...document.querySelectorAll("textarea")];
  if (JSON.stringify(boxes().map((b) => b.name)) === JSON.stringify(columns)) return;
  const typed = new Map(boxes().map((b) => [b.name, b.value]));
  const box = (name) => element("label", {}, name === "text" ? "Text" : name, element("textarea", {
    name,
    value: typed.get(name) ?? "",
    rows: columns.length > 1 ? 2 : 6,
    dir: "auto",
    placeholder: name === vector ? `A list of ${vector_length} numbers, such as [0.1, 0.7]` : "Type or paste. Ctrl+Enter sends it.",
  }));
  byId("boxes").replaceChildren(...columns.map(box));
  boxes()[0]?.focus();
}

async function describe() {
  const model = await call("v1/model");
  showBoxes(model.input);
  const classes = model.labels?.length ?? 0;
  const kind = classes ? `${classes} classes` : "A regression";
  byId("model").textContent = `${kind}, learned from ${model.documents.toLocaleString()} documents.`;
  return classes;
}

// A number has the decimals that show its interval's width to two digits.
function amount(x, { low, high }) {
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(high - low || 0.01)), 0), 20);
  return x.toLocaleString(undefined, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

function verdict(answer) {
  if (answer.reason) return "No answer: " + (answer.error ?? reasons[answer.reason]);
  return "value" in answer ? amount(answer.value, answer) : answer.labels?.join(", ") || answer.label;
}

function certainty(answer) {
  if (answer.reason) return "";
  if ("value" in answer) return `90% interval ${amount(answer.low, answer)} to ${amount(answer.high, answer)}`;
  return percent(answer.confidence) + " sure";
}

function table(rows) {
  const cell = (content, i, all) => element("td", { className: i === all.length - 1 ? "number" : "" }, content);
  return element("table", {}, ...rows.map((cells) => element("tr", {}, ...cells.map(cell))));
}

function evidence(heading, contributions) {
  const gram = (c) => element("span", { className: "gram", title: c.value.toFixed(3) }, c.text);
  return element("div", { hidden: !contributions.length }, element("h3", {}, heading), ...contributions.slice(0, 8).map(gram));
}

function showOne(answer, contributions) {
  const bar = (c) => [c.label, element("progress", { value: c.confidence }), percent(c.confidence)];
  const [up, down] = "value" in answer ? ["Raises it", "Lowers it"] : ["For", "Against"];
  return [
    element("h2", {}, verdict(answer)),
    element("p", {}, certainty(answer)),
    table((answer.top ?? []).map(bar)),
    element("div", { className: "beside" },
      evidence(up, contributions.filter((c) => c.value > 0)),
      evidence(down, contributions.filter((c) => c.value < 0))),
  ];
}

function showBatch(answers) {
  const rows = answers.slice(0, mostRows).map((a) => [a.id, verdict(a), certainty(a)]);
  return [
    element("h2", {}, answers.length === 1 ? "1 document" : `${answers.length.toLocaleString()} documents`),
    element("p", {}, answers.length > mostRows ? `The first ${mostRows} are shown.` : ""),
    element("div", { className: "scroll tall" }, table(rows)),
  ];
}

async function answerFor(body) {
  const classes = await describe();
  const answer = await call("v1/classify" + (classes ? "?top=5" : ""), body);
  if (answer.answers) return showBatch(answer.answers);
  const explanation = await call("v1/explain", body).catch(() => ({})); // The answer stands without it.
  return showOne(answer, explanation.contributions ?? []);
}

async function ask(body) {
  const mine = ++latest;
  const result = byId("result");
  result.ariaBusy = "true";
  const outcome = await answerFor(body).then((shown) => ({ shown }), (error) => ({ shown: [], error }));
  if (mine !== latest) return;
  result.replaceChildren(...outcome.shown);
  result.hidden = !outcome.shown.length;
  result.ariaBusy = "false";
  complain(outcome.error?.message);
}

function start() {
  describe().then(() => complain(""), (error) => complain(error.message));
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  const fields = Object.fromEntries([...document.querySelectorAll("textarea")].map((b) => [b.name, b.value]));
  ask(new Blob([JSON.stringify({ fields })], { type: "application/json" }));
};
byId("boxes").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("ask").requestSubmit();
};
byId("file").onchange = ({ target }) => {
  if (!target.files.length) return;
  const form = new FormData();
  for (const file of target.files) form.append("file", file);
  ask(form);
};
byId("file").onclick = ({ target }) => { target.value = ""; }; // The same file may be chosen again.
byId("login").onsubmit = (event) => {
  event.preventDefault();
  start();
};
start();
