// How what is typed matches the names of classes, and the words of documents.
import {element} from './dom.js';

const fold = text => text.normalize('NFC').toLowerCase();
const spaced = text => fold(text).replace(/[\s_./-]/g, ' ');
const wordsOf = text => spaced(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).split(' ').filter(Boolean);

// The ways to match, the closest first. Initials come before a name's start, since
// they tell apart the many names that start alike.
const [exact, respelled, initials, start, wordStarts, scattered] = [0, 1, 2, 3, 4, 5];

function wayOf(name, typed) {
  const words = wordsOf(name), firsts = words.map(word => [...word][0]).join('');
  let at = 0;
  if (name === typed) return exact;
  if (spaced(name) === spaced(typed)) return respelled;
  if (/^\p{L}{2,}$/u.test(typed) && firsts.startsWith(fold(typed))) return initials;
  if (spaced(name).startsWith(spaced(typed))) return start;
  if (firsts.includes(fold(typed)) || wordsOf(typed).every(part => words.some(word => word.startsWith(part)))) return wordStarts;
  if ([...wordsOf(typed).join('')].every(letter => at = fold(name).indexOf(letter, at) + 1)) return scattered;
}

// matchClasses returns the classes that match, the closest first, and equals in their order.
//
// A class is meant if what is typed abbreviates it: "bill" stands for "billing", but "spam"
// may be a class beside "not spam" and "spam filter". A class is keyed if a digit may pick it,
// which must not be part of a name, as in "q1", "tier 2", "mp4" beside "mp3", or "covid19" beside
// "covid". So digits pick only after initials, or where there is a choice to make.
export function matchClasses(classes, typed) {
  const goesOn = (c, pattern) => spaced(c.name).startsWith(spaced(typed)) && pattern.test(fold(c.name).slice(fold(typed).length));
  const matches = classes.map(c => ({...c, way: wayOf(c.name, typed.trim())})).filter(c => c.way !== undefined).sort((a, b) => a.way - b.way);
  const choice = matches.some(c => c.way === initials) || matches[0]?.way > respelled && matches[1]?.way <= wordStarts;
  const digits = choice && /^\p{L}.*\p{L}$/u.test(typed) && !classes.some(c => goesOn(c, /^\d/));
  return matches.slice(0, 200).map(c => ({...c, meant: c.way <= initials || goesOn(c, /^[\p{L}_]/u), keyed: digits && c.way <= wordStarts}));
}

// marked returns a text as nodes, with a mark on each of a search's words.
export function marked(text, typed) {
  const words = typed.split(/\s+/).filter(Boolean).sort((a, b) => b.length - a.length);
  const nodes = new DocumentFragment();
  const pattern = words.map(word => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')).join('|');
  for (const [i, piece] of (pattern ? text.normalize('NFC').split(new RegExp(`(${pattern})`, 'iu')) : [text]).entries()) {
    nodes.append(i % 2 ? element('mark', {className: 'found'}, piece) : piece);
  }
  return nodes;
}
