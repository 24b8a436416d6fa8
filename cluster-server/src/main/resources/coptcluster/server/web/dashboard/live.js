// Content that is loaded again and again, with its pages and filters.
import {choices, choose} from './address.js';
import {ApiError} from './api.js';
import {problemText} from './dialogs.js';
import {fill, h, itself} from './dom.js';
import {empty, notice} from './view.js';

export const PAGE_SIZE = 50;
const REFRESH_MILLIS = 2000;
const TYPING_MILLIS = 200;

/**
 * An element that keeps showing what `load` returns. Its refresh() loads again at once.
 * @param {() => Promise<Content>} load
 * @param {AbortSignal} signal
 */
export function live(load, signal, refreshMillis = REFRESH_MILLIS) {
  const content = h('div.stack', empty('Loading…'));
  const problem = notice('bad');
  let timer = 0;
  let round = 0;
  let filled = false;
  async function refresh() {
    clearTimeout(timer);
    const mine = ++round;
    // A list costs the scheduler time, so a tab that is out of sight does not ask.
    if (signal.aborted || document.hidden) return;
    try {
      const loaded = await load();
      if (mine !== round) return;
      fill(content, loaded);
      filled = true;
      fill(problem);
    } catch (error) {
      if (mine !== round) return;
      if (!(error instanceof ApiError)) reportError(error);
      // A lost connection has its own banner.
      fill(problem, !(error instanceof ApiError && error.unreachable) && problemText(error));
      if (!filled) fill(content, empty('This could not be loaded. Trying again…'));
    }
    timer = setTimeout(refresh, refreshMillis);
  }
  document.addEventListener('visibilitychange', refresh, {signal});
  refresh();
  return Object.assign(itself(h('div.stack', problem, content)), {refresh});
}

/**
 * A live list whose page is kept in the address. Its restart() goes to the first page.
 * @param {(start: string) => Promise<{content: Content, next?: string | number | false | null}>} load
 *     Gets '' for the first page. `next` starts the page after, if there is one.
 * @param {AbortSignal} signal
 * @param {{name?: string, refreshMillis?: number}} options Each list of a page needs its own name in the address.
 */
export function paged(load, signal, {name = 'from', refreshMillis} = {}) {
  let starts = choices().getAll(name);
  /** @param {string[]} changed */
  function turn(changed) {
    if (signal.aborted) return;
    starts = changed;
    choose({[name]: starts});
    list.refresh().then(() => list.getBoundingClientRect().top < 0 && list.scrollIntoView());
  }
  const list = live(async () => {
    const shown = starts;
    const {content, next} = await load(shown.at(-1) ?? '');
    return [content, Boolean(next || shown.length) && h('div.pager.row.end',
      h('span.muted', `Page ${shown.length + 1}`),
      h('button', {type: 'button', disabled: shown.length === 0, onclick: () => turn(shown.slice(0, -1))}, 'Previous'),
      h('button', {type: 'button', disabled: !next, onclick: () => turn([...shown, String(next)])}, 'Next'))];
  }, signal, refreshMillis);
  return Object.assign(list, {restart: () => turn([])});
}

/**
 * A search field whose text is kept in the address, as the choice `name`.
 * @param {{label: string, name?: string}} field
 * @param {() => unknown} onChange
 * @param {AbortSignal} signal
 */
export function searchField({label, name = 'search'}, onChange, signal) {
  let typing = 0;
  const field = itself(h('input', {type: 'search', value: choices().get(name) ?? '', placeholder: label, ariaLabel: label}));
  field.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      if (signal.aborted) return;
      choose({[name]: field.value});
      onChange();
    }, TYPING_MILLIS);
  };
  return field;
}

/**
 * Buttons of which one is pressed, at first the first. Its label is the element's `value`, and is kept in the address.
 * @param {{label: string, name: string, options: string[]}} group
 * @param {() => unknown} onChange
 */
export function filterButtons({label, name, options}, onChange) {
  const value = options.find(option => option === choices().get(name)) ?? options[0];
  const group = Object.assign(itself(h('div.row', {role: 'group', ariaLabel: label})), {value});
  const draw = () => fill(group, options.map(option => h('button', {
    type: 'button',
    ariaPressed: String(option === group.value),
    onclick() {
      group.value = option;
      choose({[name]: option === options[0] ? '' : option});
      draw();
      onChange();
    },
  }, option)));
  draw();
  return group;
}

/**
 * One page of a list that the server gives whole, for paged().
 * @template Item
 * @param {Item[]} all
 * @param {string} start
 */
export function pageOf(all, start) {
  const offset = Number(start) || 0;
  return {items: all.slice(offset, offset + PAGE_SIZE), next: all.length > offset + PAGE_SIZE && offset + PAGE_SIZE};
}
