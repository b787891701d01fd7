// The picker is one dialog for all that is typed. Its list function returns {note, options,
// selected}. An option has a text, a detail beside it or under it, and what to run. The
// first nine that are keyed get a digit, and one that stays leaves the dialog open.
import {$, element, say} from './dom.js';

let list, options = [], keyed = [], selected = 0, listing = null;
let entered = false; // Enter came before the options for what is typed
const searching = () => $('options').ariaBusy === 'true';

export function pick(title, listFunction, {typed = '', among = false} = {}) {
  list = listFunction;
  say('picker-title', title);
  $('typed').value = typed;
  $('among').hidden = !among;
  showOptions({options: []});
  $('picker').showModal();
  $('typed').focus();
  $('typed').select();
  relist();
}

// relist hands its argument on to the list function.
export async function relist(more) {
  listing?.abort();
  const mine = listing = new AbortController();
  entered = false;
  $('options').ariaBusy = 'true';
  const found = await list($('typed').value.trimStart().normalize('NFC'), mine.signal, more);
  if (mine.signal.aborted) return;
  $('options').ariaBusy = 'false';
  showOptions(found);
  if (entered && $('picker').open) choose(selected);
}

function showOptions(found) {
  options = found.options;
  keyed = options.filter(option => option.keyed).slice(0, 9);
  say('picker-note', found.note ?? '');
  $('options').replaceChildren(...options.map((option, i) => {
    const key = keyed.length ? element('kbd', {}, keyed.indexOf(option) + 1 || '') : '';
    return element('li', {id: 'option-' + i, role: 'option', onclick: () => choose(i)},
      element('span', {}, key, option.text),
      element('small', {className: option.under ? 'under' : ''}, option.under ?? option.detail ?? ''));
  }));
  select(found.selected ?? 0);
}

function select(i) {
  selected = Math.max(0, Math.min(i, options.length - 1));
  [...$('options').children].forEach((item, j) => item.setAttribute('aria-selected', j === selected));
  $('options').children[selected]?.scrollIntoView({block: 'nearest'});
  $('typed').setAttribute('aria-activedescendant', options.length ? 'option-' + selected : '');
}

function choose(i) {
  if (!options[i]) return;
  if (options[i].stays) $('typed').focus();
  else $('picker').close();
  options[i].run();
}

export function pickerKey(event) {
  const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
  if (event.key === 'Enter' && event.target !== $('picker-close')) {
    // During a search, the hits on show are those of the last one.
    if (searching()) entered ||= !event.repeat;
    else if (!event.repeat) choose(selected);
  } else if (keyed[event.key - 1]) choose(options.indexOf(keyed[event.key - 1]));
  else if (step && event.target !== $('among')) select(selected + step);
  else return;
  event.preventDefault();
}

$('picker-close').onclick = () => $('picker').close();
$('typed').oninput = $('among').onchange = () => relist();
