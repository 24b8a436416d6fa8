// The tab's address and title. A page keeps its choices in the address, so that they are still there on the way back.
import {shortened} from './words.js';

/** The part of the address after its "?". */
export const choices = () => new URLSearchParams(location.hash.replace(/^[^?]*/, ''));

/**
 * Changes some choices, without a new step in the browser's history. An empty one is dropped.
 * @param {Record<string, string | string[]>} changes
 */
export function choose(changes) {
  const all = choices();
  for (const [name, values] of Object.entries(changes)) {
    all.delete(name);
    [values].flat().filter(Boolean).forEach(value => all.append(name, value));
  }
  history.replaceState(null, '', `${location.hash.split('?')[0] || '#/'}${String(all) && '?'}${all}`);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = `${shortened(title)} · COPT Cluster`;
}
