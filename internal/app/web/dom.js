// What the pages' scripts share. Users' text reaches a page only as text nodes.

export const $ = id => document.getElementById(id);
export const counted = (n, noun, plural = noun + 's') => `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;

// element makes one with these properties. Children that are strings become text, never markup.
export function element(tag, properties, ...children) {
  const e = Object.assign(document.createElement(tag), properties);
  e.append(...children);
  return e;
}

// named shows the name of a class or a document, which may break where its parts meet.
export const named = name => element('bdi', {}, ...name.split(/(?<=[_./:])/).flatMap(part => [part, element('wbr')]));

// say leaves a text that is unchanged alone, so that a screen reader does not repeat it.
export function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

// note hides an element that has nothing to say.
export function note(id, text) {
  say(id, text || '');
  $(id).hidden = !text;
}
