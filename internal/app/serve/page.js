// The page of "doccls serve".
import {$, counted, element, named, note} from './dom.js';

const percent = share => (100 * share).toFixed(1) + '%';
const boxes = () => [...document.querySelectorAll('textarea')];
const reasons = {
  empty: 'it has no text',
  no_evidence: 'it has nothing that the model knows',
  low_confidence: 'the model is not sure enough',
  unfamiliar: 'it is unlike what the model learned from',
};
const mostRows = 500, mostExplained = 5, shownClasses = 5;

// Talking to doccls.

// quotedIn returns the strings of a header, which Go has quoted.
function quotedIn(response, header) {
  const unescape = (_, hex, c) => hex ? String.fromCodePoint(parseInt(hex.slice(1), 16)) : {n: '\n', r: '\r', t: '\t'}[c] ?? c;
  return [...(response.headers.get(header) ?? '').matchAll(/"((?:\\.|[^"\\])*)"/g)]
    .map(([, text]) => text.replace(/\\(?:(x.{2}|u.{4}|U.{8})|(.))/g, unescape));
}

// call returns the server's JSON, and first gives the response to any listener.
async function call(path, {body, signal, listener} = {}) {
  const token = $('token').value.trim().replace(/[^ -~]/g, '?'); // No token has others, and no header can.
  const headers = token ? {Authorization: 'Bearer ' + token} : {};
  const response = await fetch(path, {method: body ? 'POST' : 'GET', headers, body, signal}).catch(() => {
    throw new Error(body instanceof FormData ? 'The file did not reach the server. It may have changed since you chose it, so choose it again.' :
      'The server does not answer. Start doccls serve again, and then try once more.');
  });
  $('login').hidden = response.status !== 401;
  if (response.status === 401) throw new Error(token ? 'That is not the server\'s token.' : '');
  listener?.(response);
  const answer = await response.json().catch(() => ({detail: `The answer, with status ${response.status}, was cut short or is not from doccls.`}));
  if (answer.detail) throw new Error(answer.detail);
  return answer;
}

// The model.

// There is a box for each column that the model reads. What was typed outlasts a new model.
function showBoxes({columns, vector, vector_length}) {
  if (JSON.stringify(boxes().map(b => b.name)) === JSON.stringify(columns)) return;
  const typed = new Map(boxes().map(b => [b.name, b.value]));
  const box = name => element('label', {}, name === 'text' ? 'Text' : name, element('textarea', {
    name,
    value: typed.get(name) ?? '',
    rows: columns.length > 1 ? 2 : 6,
    dir: 'auto',
    placeholder: name === vector ? `A list of ${vector_length} numbers, such as [0.1, 0.7]` : 'Type or paste. Ctrl+Enter sends it.',
  }));
  $('boxes').replaceChildren(...columns.map(box));
  boxes()[0]?.focus();
}

async function describe(signal) {
  const model = await call('v1/model', {signal});
  showBoxes(model.input);
  const kind = model.regression ? `A regression of “${model.regression.target}”` : counted(model.labels.length, 'class', 'classes');
  note('model', `${kind}, learned from ${counted(model.documents, 'document')}.`);
  return model;
}

// Answers.

// A number has the decimals that show its interval's width to two digits.
function amount(x, {low, high}) {
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(high - low || 0.01)), 0), 20);
  return x.toLocaleString('en', {minimumFractionDigits: decimals, maximumFractionDigits: decimals});
}

const labelsOf = answer => answer.labels ?? (answer.label ? [answer.label] : []);
const refusal = answer => 'No answer: ' + (answer.error ?? reasons[answer.reason]);
const interval = answer => `${amount(answer.low, answer)} to ${amount(answer.high, answer)}`;

// withConfidences gives each label its own.
function withConfidences(answer) {
  return labelsOf(answer).flatMap((label, i) => {
    const own = answer.top.find(c => c.label === label);
    return [i ? ', ' : '', named(label), own ? ` (${percent(own.confidence)})` : ''];
  });
}

function bars(answer) {
  const given = c => labelsOf(answer).includes(c.label);
  const row = c => element('tr', {className: given(c) ? 'given' : ''}, element('td', {}, named(c.label)),
    element('td', {}, element('progress', {value: c.confidence})), element('td', {className: 'number'}, percent(c.confidence)));
  return element('table', {className: 'bars'}, ...(answer.top ?? []).filter((c, i) => i < shownClasses || given(c)).map(row));
}

function showOne(answer, {regression}) {
  const headline = answer.reason ? [refusal(answer)] : regression ? [`${regression.target}: ${amount(answer.value, answer)}`] : withConfidences(answer);
  $('answer').append(element('h2', {}, ...headline));
  if (answer.unfamiliar) {
    $('answer').append(element('p', {className: 'note'}, 'This document is unlike those that the model learned from, so do not rely on the answer.'));
  }
  $('answer').append(!regression ? bars(answer) : answer.reason ? '' : element('p', {},
    `With 90% certainty from ${interval(answer)}. The mean of the training documents is ${amount(regression.mean, answer)}.`));
}

function showBatch(answers, {regression}) {
  const verdict = a => a.reason ? [refusal(a)] : regression ? [element('b', {}, amount(a.value, a)), ` (${interval(a)})`] : withConfidences(a);
  const row = a => element('tr', {}, element('td', {}, named(a.id)),
    element('td', {}, ...verdict(a), a.unfamiliar ? element('small', {}, 'Unlike what the model learned from') : ''));
  const heading = regression ? `${regression.target} (90% interval)` : 'Answer (confidence)';
  $('answer').append(
    element('h2', {}, counted(answers.length, 'document')),
    element('p', {}, answers.length > mostRows ? `The first ${mostRows} are shown.` : ''),
    element('div', {className: 'scroll tall'}, element('table', {},
      element('tr', {}, element('th', {}, 'Document'), element('th', {}, heading)), ...answers.slice(0, mostRows).map(row))));
}

// Evidence.

function side(className, heading, phrases) {
  const prefix = p => ({'support vector': 'training document ', coordinate: 'coordinate '})[p.kind] ?? (p.field ? p.field + ': ' : '');
  const gram = p => element('span', {className: 'gram', title: p.value.toPrecision(3)}, element('small', {}, prefix(p)), element('bdi', {}, p.text));
  return element('div', {className, hidden: !phrases.length}, element('h3', {}, ...heading), ...phrases.map(gram));
}

function showEvidence(e, first) {
  if (e.reason) return;
  const remark = text => first && $('evidence').append(element('p', {}, text));
  if (e.cut_at) remark(`The text is long, so the evidence is from its first ${e.cut_at.toLocaleString('en')} bytes.`);
  if ([...e.for, ...e.against].some(p => p.kind === 'support vector')) {
    remark('This model compares whole documents, so it has no words to show. These weigh most, by their file, id or row in the training data.');
  }
  const [up, down] = e.label ? [['For ', named(e.label)], ['Against ', named(e.label)]] : [['Raises it'], ['Lowers it']];
  const words = phrases => phrases.filter(p => p.kind !== 'encoder');
  $('evidence').append(element('div', {className: 'beside'}, side('for', up, words(e.for)), side('against', down, words(e.against))));
  const encoders = e.contributions.filter(c => c.encoder), meaning = encoders.reduce((sum, c) => sum + c.value, 0);
  const signed = x => x.toLocaleString('en', {signDisplay: 'always', maximumSignificantDigits: 2});
  if (encoders.length) {
    $('evidence').append(element('p', {}, `The encoder, which reads the text as a whole, adds ${signed(meaning)} to the score. The words add ${signed(e.score - e.bias - meaning)}.`));
  }
}

// Asking.

// showDoubts shows what the reader assumed, and offers a table's columns until another input comes.
function showDoubts(response, input) {
  const columns = quotedIn(response, 'Doccls-Column');
  if (columns.length) input.columns = columns;
  const choice = column => element('button', {ariaPressed: column === input.column, onclick: () => ask({...input, column})}, column);
  $('doubts').replaceChildren(
    ...quotedIn(response, 'Doccls-Warning').map(text => element('p', {className: 'note'}, withoutFlag(text) + '.')),
    input.columns ? element('p', {className: 'note good'}, element('div', {}, 'Which column holds the text?'), ...input.columns.map(choice)) : '');
}

// withoutFlag leaves out the advice for which the page has buttons.
const withoutFlag = message => message.replace(/; [^;]*--text-column/, '');

async function answerFor(input, signal) {
  const model = await describe(signal);
  const post = (route, query, listener) => call(`v1/${route}?` + new URLSearchParams({...query, ...input.column && {text_column: input.column}}),
    {body: input.body, signal, listener});
  const answer = await post('classify', model.regression ? {} : {top: model.multi_label ? 30 : shownClasses}, response => showDoubts(response, input));
  if (answer.answers) return showBatch(answer.answers, model);
  showOne(answer, model);
  note('working', 'Looking for the evidence…');
  for (const [i, label] of (labelsOf(answer).length ? labelsOf(answer) : ['']).slice(0, mostExplained).entries()) {
    showEvidence(await post('explain', {label, cut: true}).catch(error => {
      throw new Error('There is no evidence to show. ' + error.message);
    }), i === 0);
  }
}

let asking; // Only the last question is answered.

// ask takes an input's name and body, and the column of its text if one was chosen.
async function ask(input) {
  asking?.abort();
  const {signal} = asking = new AbortController();
  for (const id of ['doubts', 'answer', 'evidence']) $(id).replaceChildren();
  note('problem', '');
  note('input', input.name);
  note('working', 'Classifying…');
  Object.assign($('result'), {hidden: false, ariaBusy: 'true'});
  const error = await answerFor(input, signal).catch(error => error);
  if (signal.aborted) return;
  $('result').ariaBusy = 'false';
  note('working', '');
  if (error?.message) $('doubts').prepend(element('p', {className: 'note', role: 'alert'}, withoutFlag(error.message)));
}

function typedInput() {
  const fields = Object.fromEntries(boxes().map(b => [b.name, b.value]));
  const text = [...Object.values(fields).join(' ').replace(/\s+/g, ' ').trim()];
  return {name: `The text “${text.slice(0, 70).join('')}${text.length > 70 ? '…' : ''}”`, body: new Blob([JSON.stringify({fields})], {type: 'application/json'})};
}

function chosenInput() {
  const files = [...$('file').files], body = new FormData();
  for (const file of files) body.append('file', file);
  const names = files.slice(0, 3).map(file => file.name).join(', ') + (files.length > 3 ? ` and ${files.length - 3} more` : '');
  return {name: (files.length > 1 ? 'The files ' : 'The file ') + names, body};
}

// The input is the chosen files, until the user turns to a box again.
function dropFiles() {
  $('file').value = '';
  $('classify').textContent = 'Classify the text';
}

function start() {
  describe().then(() => note('problem', ''), error => note('problem', error.message));
}

$('ask').onsubmit = event => {
  event.preventDefault();
  ask($('file').files.length ? chosenInput() : typedInput());
};
$('boxes').oninput = $('boxes').onclick = $('file').onclick = dropFiles; // So the same file may be chosen again.
$('boxes').onkeydown = event => {
  if (event.key !== 'Enter' || !event.ctrlKey && !event.metaKey) return;
  dropFiles();
  $('ask').requestSubmit();
};
$('file').onchange = () => {
  if (!$('file').files.length) return dropFiles();
  $('classify').textContent = $('file').files.length > 1 ? 'Classify the files' : 'Classify the file';
  $('ask').requestSubmit();
};
$('login').onsubmit = event => {
  event.preventDefault();
  start();
};
start();
