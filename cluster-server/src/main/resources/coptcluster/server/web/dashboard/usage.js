import {choices, choose} from './address.js';
import {account, ApiError, download, get, withQuery} from './api.js';
import {barChart} from './chart.js';
import {dayOf, isDay, shortDay, startOf} from './days.js';
import {attempt, toastFailure} from './dialogs.js';
import {fill, h} from './dom.js';
import {filterButtons, live} from './live.js';
import {card, empty, missing, notice, table, tile} from './view.js';
import {count, duration, plural} from './words.js';

/** @typedef {Schema<'Usage'>} Usage */
/** @typedef {{field: 'tokenSeconds' | 'seconds' | 'jobs', format: (value: number) => string}} Measure */

/** Every node reads its disk for the sums. */
const REFRESH_MILLIS = 15000;

/** The route sums no more at a time. */
const MAX_DAYS = 731;

/** @type {Record<string, Measure>} */
const MEASURES = {
  'Token time': {field: 'tokenSeconds', format: duration},
  'Solving time': {field: 'seconds', format: duration},
  Jobs: {field: 'jobs', format: count},
};

/** @type {Record<string, (today: string) => [Date, Date]>} The first and the last day of each range. */
const RANGES = {
  '7 days': today => [startOf(today, -6), startOf(today)],
  '30 days': today => [startOf(today, -29), startOf(today)],
  '90 days': today => [startOf(today, -89), startOf(today)],
  'Last month'(today) {
    const last = startOf(`${today.slice(0, 8)}01`, -1);
    return [new Date(last.getFullYear(), last.getMonth(), 1), last];
  },
};

/** @param {string} range */
const daysOf = range => RANGES[range](dayOf(new Date())).map(dayOf);

/** @type {(users: Usage[], field: Measure['field'] | 'failed') => number} */
const total = (users, field) => users.reduce((sum, usage) => sum + usage[field], 0);

/** @param {() => unknown} onChange */
function rangeChoice(onChange) {
  const [from, to] = ['from', 'to'].map((name, end) => h('input', {type: 'date', name, value: choices().get(name) ?? daysOf('30 days')[end], onchange: changed}));
  const buttons = h('div.row', {role: 'group', ariaLabel: 'Days to sum'});
  const draw = () => fill(buttons, Object.keys(RANGES).map(range => h('button', {
    type: 'button',
    ariaPressed: String(daysOf(range).join() === [from.value, to.value].join()),
    onclick() {
      [from.value, to.value] = daysOf(range);
      changed();
    },
  }, range)));
  function changed() {
    choose({from: from.value, to: to.value});
    draw();
    onChange();
  }
  function fault() {
    if (!isDay(from.value) || !isDay(to.value)) return 'Choose a first and a last day.';
    if (to.value < from.value) return 'The first day is after the last.';
    return startOf(from.value, MAX_DAYS) <= startOf(to.value) ? 'Choose at most two years.' : '';
  }
  draw();
  const element = h('div.row.spread.usage-range', buttons, h('div.row', h('label', 'First day', from), h('label', 'Last day', to)));
  return {element, fault, query: () => ({from: from.value, to: to.value})};
}

/** @type {(report: Schema<'UsageReport'>, name: string) => Content} */
function chartOf({users, days}, name) {
  const {field, format} = MEASURES[name];
  const byDay = days.map(day => new Map(day.users.map(usage => [usage.user, usage[field]])));
  const series = users.map(({user}) => ({label: user, values: byDay.map(values => values.get(user) ?? 0)}));
  return barChart({label: `${name} by user and day. The tables below have the figures.`, categories: days.map(({day}) => shortDay(day)), series, format});
}

/** @type {Column<Usage>[]} */
const FIGURES = [
  ['Token time', usage => duration(usage.tokenSeconds), 'number'],
  ['Solving time', usage => duration(usage.seconds), 'number'],
  ['Jobs', usage => count(usage.jobs), 'number'],
  ['Failed', usage => count(usage.failed), 'number'],
  ['Waited', usage => duration(usage.waitSeconds), 'number'],
  ['Peak memory', usage => usage.peakMegabytes != null && `${count(Math.round(usage.peakMegabytes))} MB`, 'number'],
];

/** @type {(report: Schema<'UsageReport'>, name: string) => Content} */
function sums(report, name) {
  const {users, days, zone} = report;
  const {field} = MEASURES[name];
  const failed = total(users, 'failed');
  return [
    h('div.tiles',
      tile('Token time', duration(total(users, 'tokenSeconds')), 'Held, idle or not'),
      tile('Solving time', duration(total(users, 'seconds')), 'Of jobs that have ended'),
      tile('Jobs', count(total(users, 'jobs')), failed > 0 && `${count(failed)} failed`),
      tile('Users', count(users.length), `In ${plural(days.length, 'day')}`)),
    card(`${name} by day`, chartOf(report, name), h('p.muted.usage-zone', `Days begin at midnight in ${zone}. A job counts on the day that it ends.`)),
    card('By user', table([['User', usage => usage.user, 'name'], ...FIGURES], [...users].sort((one, other) => other[field] - one[field]), usage => usage.user)),
    h('details.card.usage-days', h('summary', 'By day'), table([
      ['Day', ({day}) => day],
      ['Token time', day => duration(total(day.users, 'tokenSeconds')), 'number'],
      ['Solving time', day => duration(total(day.users, 'seconds')), 'number'],
      ['Jobs', day => count(total(day.users, 'jobs')), 'number'],
      ['Users', day => count(day.users.length), 'number'],
    ], days.filter(day => day.users.length).reverse(), ({day}) => day)),
  ];
}

/** @type {(signal: AbortSignal) => Page} */
export function usagePage(signal) {
  let zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const range = rangeChoice(() => content.refresh());
  const measure = filterButtons({label: 'What the chart shows', name: 'show', options: Object.keys(MEASURES)}, () => content.refresh());

  /** @type {() => Promise<Schema<'UsageReport'>>} The browser may know a zone that the server's Java does not. */
  const load = () => get('usage', {...range.query(), zone}).catch(error => {
    if (zone === 'UTC' || !(error instanceof ApiError && error.status === 400)) throw error;
    zone = 'UTC';
    return load();
  });
  const content = live(async () => {
    if (range.fault()) return notice('bad', range.fault());
    const report = await load();
    return [missing(report.missing, 'usage'), report.users.length ? sums(report, measure.value) : h('section.card', empty('Nothing was used on these days.'))];
  }, signal, REFRESH_MILLIS);

  const save = () => range.fault() ? toastFailure(range.fault()) : attempt(download(withQuery('usage.csv', {...range.query(), zone})));
  const title = account?.administrator ? 'Usage' : 'Your usage';
  return {title, content: [h('div.row.spread', h('h1', title), h('button', {type: 'button', onclick: save}, 'Download CSV')), range.element, measure, content]};
}
