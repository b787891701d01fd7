// The page of "doccls label".
import {$, counted, element, named, note, say} from './dom.js';
import {marked, matchClasses} from './match.js';
import {pick, pickerKey, relist} from './picker.js';

const tab = crypto.randomUUID();
const percent = share => Math.round(100 * share) + '%';
const gram = (...children) => element('span', {className: 'gram'}, ...children);

let status = {classes: []};
let card = null; // the document on show
let trail = []; // the numbers of the answered documents, the latest last
let place = 0; // where the card stands in the trail, or its length
let search = {words: '', among: ''}; // the last one
let hunt = null; // while its hits take the place of the questions: {words, ahead}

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
    $('classes').replaceChildren(...s.classes.slice(0, 300).map(c => gram(named(c.name), ` · ${c.count}`)));
  }
}

const reasons = {random: 'Picked at random', varied: 'Unlike those so far', unsure: 'The model is unsure'};
const stateOf = d => d.label ? `Labelled “${d.label}”` + (d.given ? ' beforehand' : '') : d.skipped ? 'Skipped' : '';

// accepted returns the class that Enter gives: the document's own, or else the model's guess.
const accepted = () => card?.label || (card?.choices[0]?.confidence != null ? card.choices[0].label : '');

// showCard is the only thing that changes the choices, so a digit means what it is seen to.
function showCard(c) {
  card = c;
  say('id', c ? c.id : 'All done');
  say('state', c ? [stateOf(c) || reasons[c.why], c.copies && counted(c.copies, 'exact copy', 'exact copies')].filter(Boolean).join(' · ') : '');
  const found = text => marked(text, hunt?.words ?? '');
  $('fields').replaceChildren(...(c?.fields ?? []).flatMap(f => [element('dt', {}, f.name), element('dd', {}, found(f.text))]));
  const pieces = c?.pieces ?? ['Every document is labelled or skipped. Save the model, or search the documents to look at some again.'];
  if (pieces.every(piece => !piece.trim())) $('text').replaceChildren(element('small', {}, 'It has no text, so the model goes by its name.'));
  else if (hunt?.words) $('text').replaceChildren(found(pieces.join('')));
  else $('text').replaceChildren(...pieces.map((piece, i) => i % 2 ? element('mark', {}, piece) : piece));
  $('whole').hidden = !c?.cut;
  $('choices').replaceChildren(...(c?.choices ?? []).slice(0, 9).map(choiceButton));
  say('hint', !c ? '' : accepted() ? `Enter accepts “${accepted()}”.` :
    c.choices.length ? 'Press a number, or add a class.' : 'Press C and type a name for this kind of document.');
  say('skip-text', c?.label ? 'Unlabel' : 'Skip');
  $('hunt').hidden = !hunt;
  if (hunt) say('hunted', `${counted(hunt.ahead.length, 'hit')} left${hunt.words && ` for “${hunt.words}”`}.`);
  $('other').disabled = $('skip').disabled = !c;
  $('back').disabled = place === 0;
  $('forward').disabled = place === trail.length && !hunt && (!c || !!c.why && !c.skipped && (!c.label || c.given));
  $('choices').scrollTop = $('reading').scrollTop = 0;
  const hit = $('reading').querySelector('.found')?.getBoundingClientRect(), pane = $('reading').getBoundingClientRect();
  if (hit?.bottom > pane.bottom) $('reading').scrollTop = hit.top - pane.top - pane.height / 3;
  $('reading').focus({preventScroll: true});
}

function choiceButton(choice, i) {
  const button = element('button', {className: choice.label === accepted() ? 'default' : '', onclick: () => answer(choice.label)},
    element('kbd', {}, i + 1), named(choice.label),
    element('span', {className: 'number'}, choice.confidence == null ? '' : percent(choice.confidence)));
  if (choice.words) button.append(element('span', {className: 'words'}, ...choice.words.map(word => gram(word))));
  button.dataset.key = i + 1;
  return button;
}

// Answering and moving.

// nextHit returns the number of the hit that follows a document, if there is one.
const nextHit = number => hunt?.ahead.find(n => n !== number);

// leave takes a document out of the hits to come. The hunt ends with the last.
function leave(number) {
  if (hunt) hunt.ahead = hunt.ahead.filter(n => n !== number);
  if (hunt?.ahead.length !== 0) return '';
  hunt = null;
  return 'No more hits. ';
}

function answer(label, isNew) {
  if (!card) return;
  const {number, id} = card;
  act('answer', {number, verdict: {label, new: isNew, was: card.label}, then: nextHit(number)}, reply => {
    trail = [...trail.filter(n => n !== number), number];
    place = trail.length;
    $('saved').replaceChildren(leave(number), ...label ? ['Saved “', element('b', {}, label), '” for '] : ['Skipped '], element('bdi', {}, id));
    showCard(reply.card);
  });
}

// go shows a place in the trail or, at its end, a given document or the next question.
function go(to, number = trail[to] ?? nextHit(), first) {
  act(number === undefined ? 'next' : 'show', {number}, reply => {
    first?.();
    place = to;
    showCard(reply.card);
  });
}

function forward() {
  if (place === trail.length && !busy() && leave(card?.number)) say('saved', 'No more hits.');
  go(Math.min(place + 1, trail.length));
}

function refresh(whole) {
  const top = $('reading').scrollTop;
  if (card) act('show', {number: card.number, whole}, reply => {
    showCard(reply.card);
    $('reading').scrollTop = top;
  });
}

// What the picker lists.

const isClass = name => status.classes.some(c => c.name === name);
const change = (call, naming) => act(call, {naming}, () => {
  say('saved', '');
  refresh();
});

function classOptions(classes, typed, run) {
  return matchClasses(classes, typed).map(c => ({
    text: named(c.name), meant: c.meant, keyed: c.keyed, run: () => run(c),
    detail: (c.confidence >= 0.005 ? percent(c.confidence) + ' · ' : '') + counted(c.count, 'document'),
  }));
}

function likeliestFirst() {
  const choices = new Map(card.choices.map((choice, rank) => [choice.label, {rank, confidence: choice.confidence}]));
  return status.classes.map(c => ({...c, rank: choices.size, ...choices.get(c.name)})).sort((a, b) => a.rank - b.rank);
}

function listClasses(typed) {
  const options = classOptions(likeliestFirst(), typed, c => answer(c.name)), name = typed.trim();
  const note = 'Type a name or initials, then Enter or a digit.';
  if (!name || isClass(name)) return {note, options};
  return {note, selected: 1 + options.findIndex(option => option.meant), options: [
    {text: `Add “${name}”`, detail: 'a new class, for this document', run: () => answer(name, true)}, ...options,
    {text: `Only add “${name}”`, detail: 'for later', run: () => change('class', {class: name})}]};
}

function listNames(c, name) {
  const note = c.given ? 'The data given as --labelled is not changed, and keeps the old name.' :
    c.count ? 'Type a new name, or that of another class to merge them.' : '';
  if (!name || name === c.name) {
    return {note, options: c.count ? [] : [{text: `Delete “${c.name}”`, detail: 'It has no documents.', run: () => change('remove', {class: c.name})}]};
  }
  if (!isClass(name)) return {note, options: [{text: `Rename to “${name}”`, run: () => change('class', {class: name, was: c.name})}]};
  return {note, options: [
    {text: 'Keep them apart', under: `There is a class “${name}” already.`, run: () => {}},
    {text: `Merge into “${name}”`, under: 'This cannot be taken back.', run: () => change('class', {class: name, was: c.name, merge: true})}]};
}

// listDocuments lists the hits, and more of them if so many have been listed already.
async function listDocuments(typed, signal, listed = 0) {
  const words = typed.trim(), [among, ...name] = $('among').value.split(':');
  search = {words, among: $('among').value};
  const found = await post('search', {words, among, class: name.join(':'), most: Math.max(50, 4 * listed)}, {signal});
  if (found.error) return {note: found.error, options: []};
  const open = ({number}) => go(trail.length, number, () => {
    hunt = {words, ahead: [number, ...found.round.filter(n => n > number), ...found.round.filter(n => n < number)]};
  });
  const options = found.hits.map(h => ({text: element('bdi', {}, marked(h.excerpt, words)), under: [h.id, stateOf(h)].filter(Boolean).join(' · '), run: () => open(h)}));
  if (found.total > options.length) {
    options.push({text: 'Show more', detail: counted(found.total - options.length, 'further hit'), stays: true, run: () => relist(found.hits.length)});
  }
  return {
    note: counted(found.total, 'document') + (found.total ? '. Open one, and each answer brings the next.' : ''),
    options, selected: listed || found.hits.findIndex(h => h.number === found.round[0]),
  };
}

// Keys and buttons. A button's keys are in its data-key.

$('other').onclick = () => pick('Find or add a class', listClasses);
$('skip').onclick = () => answer('');
$('back').onclick = () => go(place - 1);
$('forward').onclick = forward;
$('end-hunt').onclick = () => act('next', {}, reply => {
  [hunt, place] = [null, trail.length];
  showCard(reply.card);
});
$('whole').onclick = () => refresh(true);
$('save').onclick = () => act('save', {}, () => $('reading').focus());
$('file').onclick = () => act('file', {}, () => $('reading').focus());
$('rename').onclick = () => pick('Rename, merge or delete which class?', typed => ({
  options: classOptions(status.classes, typed, c => pick(`New name of “${c.name}”`, name => listNames(c, name.trim()), {typed: c.name})),
}));
$('find').onclick = () => {
  const kinds = [['All', ''], ['Not labelled', 'open'], ['Labelled', 'labelled'], ['Skipped', 'skipped']];
  $('among').replaceChildren(...kinds.concat(status.classes.map(c => [`Class ${c.name}`, 'class:' + c.name]))
    .map(([text, value]) => new Option(text, value, false, value === search.among)));
  pick('Search documents', listDocuments, {typed: search.words, among: true});
};

// The second click of a double click is lost, since it would hit what the first has brought
// up and nobody has seen. A touch screen may not count its taps, so they are timed too, and a finger strays.
let lastClick;
addEventListener('click', event => {
  if (!event.detail) return; // It is a key's.
  const again = event.detail > 1 ||
    event.timeStamp - lastClick?.timeStamp < 400 && Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < 30;
  const repeats = event.target.closest('[data-repeats]')?.contains(lastClick?.target ?? null);
  lastClick = event;
  if (again && !repeats) event.stopPropagation();
}, true);

function pageKey(event) {
  // Some layouts need Shift for a digit, and have other letters on these keys.
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const onCap = /^(?:Digit|Key)(.)$/.exec(event.code)?.[1].toLowerCase();
  const buttonOf = k => [...document.querySelectorAll('[data-key]')].find(b => !b.closest('[hidden]') && b.dataset.key.split(' ').includes(k));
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
// Digits and an Enter that come hard on a digit that has picked a class are the rest of what
// was being typed, and no answer for the next document.
let typingUntil = 0;
// A key that opens the picker is not typed into it, even if its character is sent apart.
addEventListener('keypress', event => lastKey?.defaultPrevented && event.preventDefault());
addEventListener('keydown', event => {
  lastKey = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if ($('picker').open) {
    typingUntil = /^\d$/.test(event.key) ? event.timeStamp + 500 : 0;
    pickerKey(event);
  } else if (event.timeStamp < typingUntil && /^(\d|Enter)$/.test(event.key)) event.preventDefault();
  else pageKey(event);
});
addEventListener('pagehide', () => post('leave', {tab}, {keepalive: true}));

await act('start', {}, reply => {
  trail = reply.recent ?? [];
  place = trail.length;
  showCard(reply.card);
});
poll();
