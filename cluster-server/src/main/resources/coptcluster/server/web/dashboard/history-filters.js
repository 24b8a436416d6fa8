// The history's filters, which live in the address.
import {choices, choose} from './address.js';
import {account} from './api.js';
import {isDay, startOf} from './days.js';
import {h} from './dom.js';
import {statusBadge} from './view.js';

const TYPING_MILLIS = 300;
const NAMES = ['status', 'kind', 'user', 'node', 'engine', 'first', 'last'];
const STATUSES = ['OPTIMAL', 'INFEASIBLE', 'UNBOUNDED', 'INF_OR_UNB', 'TIMEOUT', 'NODELIMIT', 'ITERLIMIT', 'MEMLIMIT', 'INTERRUPTED', 'IMPRECISE', 'NUMERICAL', 'LOCAL_OPTIMAL', 'LOCAL_INFEASIBLE', 'UNFINISHED', 'FEASIBLE', 'FAILED'];

/** @param {string} name */
const chosen = name => choices().get(name) ?? '';

/** @type {(name: string, options: (string | null)[][]) => HTMLElement} Each option is a value and its label. */
const menu = (name, options) => h('select', {name}, [['', 'Any'], ...options].map(([value, label]) => h('option', {value: value ?? '', selected: value === chosen(name)}, label)));

/** @type {(name: string, type: string, placeholder?: string) => HTMLElement} */
const input = (name, type, placeholder) => h('input', {name, type, placeholder, value: chosen(name), autocomplete: 'off'});

/**
 * The fields, and what they ask of the route.
 * @param {() => unknown} onChange
 * @param {AbortSignal} signal
 */
export function historyFilters(onChange, signal) {
  let typing = 0;
  const fields = h('form.history-filters', {onsubmit: event => event.preventDefault(), oninput: changed},
    h('label', 'Status', menu('status', STATUSES.map(status => [status, statusBadge(status).textContent]))),
    h('label', 'Kind', menu('kind', [['interactive', 'Interactive'], ['batch', 'Batch']])),
    account?.administrator && h('label', 'User', input('user', 'text', 'Whole name')),
    h('label', 'Node', input('node', 'text', 'host:port')),
    h('label', 'Engine', input('engine', 'text', 'Such as highs')),
    h('label', 'First day', input('first', 'date')),
    h('label', 'Last day', input('last', 'date')));
  const values = () => {
    const data = new FormData(fields);
    return Object.fromEntries(NAMES.map(name => [name, String(data.get(name) ?? '').trim()]));
  };
  function changed() {
    clearTimeout(typing);
    typing = setTimeout(() => {
      if (signal.aborted) return;
      choose(values());
      onChange();
    }, TYPING_MILLIS);
  }
  function query() {
    const {first, last, ...rest} = values();
    return {...rest, since: isDay(first) ? startOf(first).toISOString() : '', until: isDay(last) ? startOf(last, 1).toISOString() : ''};
  }
  const isSet = () => Object.values(query()).some(Boolean);
  // On a phone the fields would fill the first screen.
  const element = h('details', {open: isSet() || matchMedia('(min-width: 861px)').matches}, h('summary', 'Filters'), fields);
  return {element, query, isSet};
}
