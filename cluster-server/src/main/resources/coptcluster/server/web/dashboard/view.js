// Building blocks of the pages.
import {h, nodes} from './dom.js';
import {moment, plural} from './words.js';

const MAX_MISSING_NAMED = 5;

/** A cell with this much text needs two columns of a row's card. */
const LONG_CHARS = 12;

/** Only a word this long may be broken in a table, so that addresses and ordinary names stay whole. */
const OVERLONG_WORD = /\S{25}/;

const ISO_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/;

/** @type {(title: string, ...children: Content[]) => HTMLElement} */
export const card = (title, ...children) => h('section.card', h('h2', title), children);

/** @param {Content} text */
export const empty = text => h('p.empty', text);

/** @type {(tone: Tone, text?: Content) => HTMLElement} It takes no room while it is empty. */
export const notice = (tone, text) => h(`p.notice.${tone}`, {role: 'alert'}, text);

/** @type {(text: Content, tone?: Tone) => HTMLElement} */
export const badge = (text, tone = '') => h(`span.badge.${tone}`, text);

/** @type {(label: string, value: Content, note?: Content) => HTMLElement} */
export const tile = (label, value, note) => h('div.card', h('p.muted', label), h('strong', value), h('p.muted', note));

/** @param {[string, Content][]} pairs */
export const facts = pairs => h('dl', pairs.filter(([, value]) => value != null).map(([name, value]) => [h('dt', name), h('dd', value)]));

/** @type {(share: number, tone?: Tone) => HTMLElement} */
export function bar(share, tone = '') {
  const filled = h('div');
  filled.style.width = `${Math.round(100 * Math.min(1, share || 0))}%`;
  return h(`div.bar.${tone}`, filled);
}

/**
 * In a narrow window each row becomes a card, headed by its first cell. A column's classes are `number`,
 * `name` for a name of any length, `wraps` for a sentence, and `actions` for buttons.
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {(item: Item) => string | number} [keyOf] Keeps the focus with its row when rows come and go.
 */
export function table(columns, items, keyOf) {
  /** @type {(column: Column<Item>, item: Item) => HTMLElement} */
  function cell([title, contentOf, classes = ''], item) {
    const content = nodes(contentOf(item));
    const blank = content.length === 0 || (content.length === 1 && content[0].nodeValue === '–');
    const texts = content.map(node => node.textContent ?? '');
    const element = h(`td.${classes}`, {'data-label': title}, blank ? !classes.includes('actions') && '–' : content);
    element.classList.toggle('blank', blank);
    element.classList.toggle('long', texts.some(text => text.length >= LONG_CHARS));
    element.classList.toggle('breaks', texts.some(text => OVERLONG_WORD.test(text)));
    return element;
  }
  return h('div.scroll', h('table.list',
    h('thead', h('tr', columns.map(([title, , classes = '']) => h(`th.${classes}`, {scope: 'col'}, title)))),
    h('tbody', items.map(item => h('tr', {key: keyOf?.(item)}, columns.map(column => cell(column, item)))))));
}

/** @type {Record<string, Tone>} */
const TONES = {OPTIMAL: 'good', RUNNING: 'busy', QUEUED: '', FAILED: 'bad'};

/** @param {string} status */
export function statusBadge(status) {
  const words = status === 'QUEUED' ? 'Waiting' : status[0] + status.slice(1).toLowerCase().replaceAll('_', ' ');
  return badge(words, TONES[status] ?? 'warn');
}

/** @type {(id: string, text?: string, title?: string) => HTMLElement} */
export const jobLink = (id, text = id, title = text) => h('a', {href: `#/jobs/${encodeURIComponent(id)}`, title}, text);

/**
 * Says which nodes a list or a sum leaves out, if any.
 * @param {{node: string, reason: string}[] | undefined} absent
 * @param {string} what As in "jobs".
 */
export function missing(absent, what) {
  if (!absent?.length) return null;
  const lines = absent.slice(0, MAX_MISSING_NAMED).map(({node, reason}) => `\n${node}: ${reason.replace(ISO_TIME, time => moment(time) ?? time)}`);
  const rest = absent.length - lines.length;
  return notice('warn', [`This leaves out the ${what} of ${plural(absent.length, 'node')}.`, lines, rest > 0 && `\nand ${rest} more`]);
}

/** @type {(onsubmit: () => unknown, ...children: Content[]) => HTMLFormElement} */
export const form = (onsubmit, ...children) => h('form.stack', {
  onsubmit(event) {
    event.preventDefault();
    onsubmit();
  },
}, children);
