// The page of "doccls label". Users' text reaches it only as text nodes.
const $ = id => document.getElementById(id);
const tab = crypto.randomUUID();
const percent = share => Math.round(100 * share) + '%';
const counted = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;
const fold = text => text.normalize('NFC').toLowerCase();

let status = {classes: []};
let card = null; // the document on show
const trail = []; // the numbers of the answered documents, the latest last
let place = 0; // where the card stands in the trail, or its length

function element(tag, className, ...children) {
  const e = document.createElement(tag);
  if (className) e.className = className;
  e.append(...children);
  return e;
}

// say leaves a text that is unchanged alone, so that a screen reader does not repeat it.
function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function note(id, text) {
  say(id, text || '');
  $(id).hidden = !text;
}

// Talking to doccls.

const gone = 'doccls does not answer. Every confirmed answer is on disk: run the same command again to go on.';

async function post(call, body, options) {
  try {
    const response = await fetch(call, {method: 'POST', body: JSON.stringify(body), ...options});
    const isJSON = response.headers.get('Content-Type') === 'application/json';
    return isJSON ? await response.json() : {error: await response.text()};
  } catch {
    return {error: gone};
  }
}

let acts = 0;
const busy = () => $('answer').ariaBusy === 'true';

// act makes one call at a time. A key that comes meanwhile is dropped, since it
// would answer for a document that nobody has seen.
async function act(call, body, then) {
  if (busy()) return;
  $('answer').ariaBusy = 'true';
  acts++;
  const reply = await post(call, {tab, ...body});
  $('answer').ariaBusy = 'false';
  note('error', reply.error);
  if (reply.status) showStatus(reply.status);
  if (!reply.error) then?.(reply);
  else if (reply.card) showCard(reply.card);
}

async function poll() {
  const before = acts;
  if (!busy() && !document.hidden) {
    const reply = await post('status', {});
    if (acts === before && reply.status) showStatus(reply.status);
    if (acts === before && reply.error) note('trouble', reply.error);
  }
  setTimeout(poll, status.learning || status.errand?.running ? 300 : 1000);
}

// Showing.

let shownClasses = '';

function showStatus(s) {
  status = s;
  say('labelled', s.labelled.toLocaleString('en'));
  say('total', `of ${s.documents.toLocaleString('en')}` + (s.skipped ? `, ${s.skipped} skipped` : ''));
  $('progress').max = s.documents;
  $('progress').value = s.labelled + s.skipped;
  const e = s.estimate;
  say('accuracy', e ? percent(e.accuracy) : '–');
  say('basis', e ? `${percent(e.low)} to ${percent(e.high)}, on ${counted(e.documents, 'random document')}` : 'after a few more answers');
  say('learning', s.learning ? 'Learning…' : '');
  $('file').hidden = !s.into;
  $('file').disabled = !s.waiting;
  say('waiting', `File ${counted(s.waiting, 'document')}`);
  note('trouble', s.trouble);
  note('errand', s.errand.text);
  $('errand').classList.toggle('good', !s.errand.failed);
  say('where', `Each answer is saved in ${s.labels}.` + (s.into ? ` Labelled files move into ${s.into} when you file them, or stop doccls.` : ''));
  $('rename').disabled = !s.classes.length;
  if (shownClasses !== JSON.stringify(s.classes)) {
    shownClasses = JSON.stringify(s.classes);
    $('classes').replaceChildren(...s.classes.slice(0, 300).map(c => element('span', 'gram', element('bdi', '', c.name), ` · ${c.count}`)));
  }
}

const reasons = {random: 'Picked at random', varied: 'Unlike those so far', unsure: 'The model is unsure'};
const stateOf = d => d.label ? `Labelled “${d.label}”` : d.skipped ? 'Skipped' : '';

// accepted returns the class that Enter gives: the document's own, or else the model's guess.
const accepted = () => card?.label || (card?.choices[0]?.confidence != null ? card.choices[0].label : '');

// showCard is the only thing that changes the choices, so a digit means what it is seen to.
function showCard(c) {
  card = c;
  say('id', c ? c.id : 'All done');
  say('state', c ? stateOf(c) || reasons[c.why] || '' : '');
  $('fields').replaceChildren(...(c?.fields ?? []).flatMap(f => [element('dt', '', f.name), element('dd', '', f.text)]));
  const pieces = c?.pieces ?? ['Every document is labelled or skipped. Save the model, or search the documents to look at some again.'];
  $('text').replaceChildren(...pieces.map((piece, i) => i % 2 ? element('mark', '', piece) : piece));
  $('whole').hidden = !c?.cut;
  $('choices').replaceChildren(...(c?.choices ?? []).map(choiceButton));
  say('hint', !c ? '' : accepted() ? `Enter accepts “${accepted()}”.` :
    c.choices.length ? 'Press a number, or add a class.' : 'Press C and type a name for this kind of document.');
  say('skip-text', c?.label ? 'Remove label' : 'Skip');
  $('other').disabled = $('skip').disabled = !c;
  $('back').disabled = place === 0;
  $('forward').disabled = place === trail.length && (!c || !!c.why && !stateOf(c));
  $('reading').scrollTop = 0;
  $('reading').focus({preventScroll: true});
  $('id').scrollIntoView({block: 'nearest'});
}

function choiceButton(choice, i) {
  const button = element('button', choice.label === accepted() ? 'default' : '',
    element('kbd', '', i + 1), element('bdi', '', choice.label), element('span', 'number', choice.confidence == null ? '' : percent(choice.confidence)));
  if (choice.words) button.append(element('span', 'words', ...choice.words.map(word => element('span', 'gram', word))));
  button.dataset.key = i + 1;
  button.onclick = () => answer(choice.label);
  return button;
}

// Answering and moving.

function answer(label, isNew) {
  if (!card) return;
  const number = card.number;
  act('answer', {number, verdict: {label, new: isNew, was: card.label}}, reply => {
    if (!trail.includes(number)) trail.push(number);
    place = trail.length;
    showCard(reply.card);
  });
}

function go(to, number = trail[to]) {
  act(number === undefined ? 'next' : 'show', {number}, reply => {
    place = to;
    showCard(reply.card);
  });
}

function refresh(whole) {
  const top = $('reading').scrollTop;
  if (card) act('show', {number: card.number, whole}, reply => {
    showCard(reply.card);
    $('reading').scrollTop = top;
  });
}

// The picker is one dialog for all that is typed. Its list function returns
// {note, options}, and each option has a text, a detail and what to run.

let list, options = [], selected = 0, listing = null;
let entered = false; // Enter came before the options for what is typed
const searching = () => $('options').ariaBusy === 'true';

function pick(title, listFunction, typed = '') {
  list = listFunction;
  say('picker-title', title);
  $('typed').value = typed;
  $('among').hidden = list !== listDocuments;
  showOptions({options: []});
  $('picker').showModal();
  $('typed').select();
  relist();
}

async function relist() {
  listing?.abort();
  const mine = listing = new AbortController();
  entered = false;
  $('options').ariaBusy = 'true';
  const found = await list($('typed').value.trim().normalize('NFC'), mine.signal);
  if (mine.signal.aborted) return;
  $('options').ariaBusy = 'false';
  showOptions(found);
  if (entered && $('picker').open) choose(0);
}

// enter takes the selected option. During a search it waits for the first hit,
// since those on show are of the last search.
function enter() {
  if (searching()) entered = true;
  else choose(selected);
}

function showOptions(found) {
  options = found.options;
  say('picker-note', found.note ?? '');
  $('options').replaceChildren(...options.map((option, i) => {
    const item = element('li', '', element('bdi', '', option.text), element('small', '', option.detail ?? ''));
    item.id = 'option-' + i;
    item.setAttribute('role', 'option');
    item.onclick = () => choose(i);
    return item;
  }));
  select(0);
}

function select(i) {
  selected = Math.max(0, Math.min(i, options.length - 1));
  [...$('options').children].forEach((item, j) => item.setAttribute('aria-selected', j === selected));
  $('options').children[selected]?.scrollIntoView({block: 'nearest'});
  $('typed').setAttribute('aria-activedescendant', options.length ? 'option-' + selected : '');
}

function choose(i) {
  if (!options[i]) return;
  $('picker').close();
  options[i].run();
}

// matching lists the classes with all the typed words, the closest first.
function matching(typed, run) {
  const wanted = fold(typed), words = wanted.split(/\s+/);
  const distance = c => c.name === typed ? 0 : fold(c.name) === wanted ? 1 : fold(c.name).startsWith(wanted) ? 2 : 3;
  return status.classes.filter(c => words.every(word => fold(c.name).includes(word)))
    .sort((a, b) => distance(a) - distance(b)).slice(0, 200)
    .map(c => ({text: c.name, detail: counted(c.count, 'document'), run: () => run(c)}));
}

const isClass = name => status.classes.some(c => c.name === name);

function listClasses(typed) {
  const options = matching(typed, c => answer(c.name));
  if (typed && !isClass(typed)) options.push(
    {text: `Add “${typed}”`, detail: 'and give it to this document', run: () => answer(typed, true)},
    {text: `Only add “${typed}”`, detail: 'for later', run: () => act('class', {naming: {class: typed}}, () => refresh())});
  return {note: 'Type a name. ↑ and ↓ choose, and Enter picks.', options};
}

function listNames(c, typed) {
  const rename = merge => act('class', {naming: {class: typed, was: c.name, merge}}, () => refresh());
  const note = c.given ? 'The data given as --labelled is not changed, and keeps the old name.' : '';
  if (!typed || typed === c.name) return {note, options: []};
  if (!isClass(typed)) return {note, options: [{text: `Rename to “${typed}”`, run: () => rename(false)}]};
  return {note, options: [
    {text: 'Keep them apart', detail: `There is a class “${typed}” already.`, run: () => {}},
    {text: `Merge into “${typed}”`, detail: 'This cannot be taken back.', run: () => rename(true)}]};
}

async function listDocuments(words, signal) {
  const [among, ...name] = $('among').value.split(':');
  const found = await post('search', {words, among, class: name.join(':')}, {signal});
  if (found.error) return {note: found.error, options: []};
  return {
    note: counted(found.total, 'document') + (found.total > found.hits.length ? `, of which these are the first ${found.hits.length}` : ''),
    options: found.hits.map(h => ({text: h.excerpt, detail: [h.id, stateOf(h)].filter(Boolean).join(' · '), run: () => go(trail.length, h.number)})),
  };
}

// Keys and buttons. A button's keys are in its data-key.

$('other').onclick = () => pick('Find or add a class', listClasses);
$('skip').onclick = () => answer('');
$('back').onclick = () => go(place - 1);
$('forward').onclick = () => go(Math.min(place + 1, trail.length));
$('whole').onclick = () => refresh(true);
$('save').onclick = () => act('save', {}, () => $('reading').focus());
$('file').onclick = () => act('file', {}, () => $('reading').focus());
$('rename').onclick = () => pick('Rename which class?', typed =>
  ({options: matching(typed, c => pick(`New name of “${c.name}”`, name => listNames(c, name), c.name))}));
$('find').onclick = () => {
  const kinds = [['All', ''], ['Not labelled', 'open'], ['Labelled', 'labelled'], ['Skipped', 'skipped']];
  $('among').replaceChildren(...kinds.concat(status.classes.map(c => [`Class ${c.name}`, 'class:' + c.name])).map(kind => new Option(...kind)));
  pick('Search documents', listDocuments);
};
$('picker-close').onclick = () => $('picker').close();
$('typed').oninput = $('among').onchange = relist;

function pickerKey(event) {
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (event.key === 'Enter' && event.target !== $('picker-close')) {
    if (!event.repeat) enter();
  } else if (step && event.target !== $('among')) select(selected + step);
  else return;
  event.preventDefault();
}

function pageKey(event) {
  // Some layouts need Shift for a digit, and have other letters on these keys.
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const onCap = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const buttonOf = k => [...document.querySelectorAll('[data-key]')].find(b => !b.hidden && b.dataset.key.split(' ').includes(k));
  const button = buttonOf(key) ?? (/^[a-z]$/.test(key) || event.shiftKey ? null : buttonOf(onCap));
  const accepts = key === 'Enter' && event.target.tagName !== 'BUTTON';
  if (!button && !accepts) return;
  event.preventDefault();
  if (event.repeat) return; // A key that is held would label what nobody has read.
  if (button) button.click();
  else if (accepted()) answer(accepted());
  else $('other').click();
}

let lastKey;
// A key that opens the picker is not typed into it, even if its character is sent apart.
addEventListener('keypress', event => lastKey?.defaultPrevented && event.preventDefault());
addEventListener('keydown', event => {
  lastKey = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if ($('picker').open) pickerKey(event);
  else pageKey(event);
});
addEventListener('pagehide', () => post('leave', {tab}, {keepalive: true}));

await act('start', {}, reply => {
  trail.push(...reply.recent ?? []);
  place = trail.length;
  showCard(reply.card);
});
poll();
