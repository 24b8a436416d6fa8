import {choices, setTitle} from './address.js';
import {download, get, request} from './api.js';
import {attempt} from './dialogs.js';
import {h} from './dom.js';
import {historyFilters} from './history-filters.js';
import {live, PAGE_SIZE, paged, searchField} from './live.js';
import {resultBadge} from './result.js';
import {card, empty, facts, jobLink, missing, notice, table, tile} from './view.js';
import {count, duration, figure, fileName, gap, moment, plural, sentence} from './words.js';

/** @typedef {Schema<'HistoryEntry'>} Entry */

/** Every node reads its disk for a list. */
const REFRESH_MILLIS = 5000;

/** An ended job does not change, so this is only for a node that comes back. */
const ENTRY_REFRESH_MILLIS = 30000;

/** The route lists no further. */
const MAX_OFFSET = 10000;

const ACTIONS = {solve: '', iis: 'conflict search', relax: 'relaxation', tune: 'tuning'};

/** @param {Entry} entry */
const nameOf = entry => (entry.kind === 'batch' ? fileName(entry.name ?? '') : entry.name) || 'Unnamed model';

/** @param {Entry} entry */
function model(entry) {
  const title = entry.job;
  const link = entry.kind === 'batch' ? jobLink(entry.job, nameOf(entry), title) : h('a', {href: `#/history/${encodeURIComponent(entry.job)}`, title}, nameOf(entry));
  const notes = [entry.kind, ACTIONS[entry.action], entry.hasLog && 'with log'].filter(Boolean).join(' · ');
  const loop = entry.loop && [' · ', h('a.loop', {href: `#/history?loop=${encodeURIComponent(entry.loop)}`, title: 'Show each solve'}, plural(entry.solves, 'solve'))];
  return [link, h('small.muted', notes, loop)];
}

/** @param {Entry} entry */
const remark = entry => entry.stoppedBy && (entry.status === 'FAILED' ? sentence(entry.stoppedBy, entry.name) : `Stopped by ${entry.stoppedBy}`);

/**
 * A loop's row shows the result of its last solve, and the time of all.
 * @param {Entry[]} entries
 */
export const historyTable = entries => table([
  ['Model', model, 'name'],
  ['Status', entry => h('span', {title: `Engine: ${entry.engine ?? 'none'}\nChecked: ${entry.checked ?? 'nothing'}`}, resultBadge(entry))],
  ['User', entry => entry.user, 'name'],
  ['Objective', entry => figure(entry.objective), 'number'],
  ['Gap', entry => gap(entry.gap), 'number'],
  ['Time', entry => [duration(entry.totalSeconds), entry.loop && h('small.muted', 'in all')], 'number'],
  ['Ended', entry => moment(entry.ended)],
  ['Node', entry => [entry.node, entry.stoppedBy && h('small.muted', remark(entry))], 'wraps'],
], entries, entry => entry.loop ?? `${entry.job} ${entry.kind === 'batch' ? entry.ended : ''}`);

/**
 * @param {() => import('./api.js').Query} query
 * @param {() => string} nothing What to say of an empty list.
 * @param {AbortSignal} signal
 */
const entryList = (query, nothing, signal) => paged(async start => {
  const offset = Math.min(Number(start) || 0, MAX_OFFSET);
  const page = await get('history', {...query(), offset, limit: PAGE_SIZE});
  const atLimit = page.more && offset + PAGE_SIZE > MAX_OFFSET;
  return {
    content: [
      missing(page.missing, 'jobs'),
      page.history.length ? historyTable(page.history) : empty(nothing()),
      atLimit && notice('warn', `The pages end after about ${count(MAX_OFFSET)} rows. Search or filter to reach older jobs.`),
    ],
    next: page.more && !atLimit && offset + PAGE_SIZE,
  };
}, signal, {refreshMillis: REFRESH_MILLIS});

const backLink = () => h('a', {href: '#/history'}, '← All history');

/** @type {(signal: AbortSignal) => Page} */
function listPage(signal) {
  const search = searchField({label: 'Search model, user or id'}, () => list.restart(), signal);
  const filters = historyFilters(() => list.restart(), signal);
  const nothing = () => search.value || filters.isSet() ? 'No job matches.' : 'No job has ended yet.';
  const list = entryList(() => ({...filters.query(), search: search.value, fold: true}), nothing, signal);
  return {title: 'History', content: [h('div.row.spread', h('h1', 'History'), search), filters.element, h('section.card', list)]};
}

/** @type {(signal: AbortSignal, loop: string) => Page} */
function loopPage(signal, loop) {
  const list = entryList(() => ({loop}), () => 'Your history has no such loop.', signal);
  return {title: 'Solves of a loop', content: [backLink(), h('h1', 'Solves of a loop'), h('section.card', list)]};
}

/** @param {Entry} entry */
const details = entry => facts([
  ['Job', entry.job],
  ['Kind', [entry.kind, ACTIONS[entry.action]].filter(Boolean).join(', ')],
  ['User', `${entry.user}@${entry.machine}`],
  ['Node', entry.node],
  ['Engine', entry.engine],
  ['Checked', entry.checked],
  ['Waited', duration(entry.waitSeconds)],
  ['Peak memory', entry.peakMegabytes == null ? null : `${count(Math.round(entry.peakMegabytes))} MB`],
  ['Ended', moment(entry.ended)],
]);

/** @param {Entry} entry */
async function logCard(entry) {
  if (choices().has('deleted')) return card('Log', empty('This job has been deleted, with its log. A racer or a trial is deleted as soon as it ends.'));
  if (entry.kind === 'batch') return card('Log', empty(['A batch job\'s log is on ', jobLink(entry.job, 'its own page'), '.']));
  if (!entry.hasLog) return card('Log', empty('No log is kept. Only a solve of 3 seconds or more leaves one, unless it ran with Logging = 0, and old logs are deleted.'));
  const path = `history/${encodeURIComponent(entry.job)}/log`;
  const text = await (await request(path)).text();
  return h('section.card.stack',
    h('div.row.spread.history-heading', h('h2', 'Log'), h('button', {type: 'button', onclick: () => attempt(download(path, `${entry.job}.log`))}, 'Download log')),
    h('pre', {tabIndex: 0, role: 'log', ariaLive: 'off', ariaLabel: 'Log'}, text));
}

/** @type {(signal: AbortSignal, job: string) => Page} */
function entryPage(signal, job) {
  const content = live(async () => {
    const page = await get('history', {job, limit: 1});
    const [entry] = page.history;
    if (!entry) return [h('h1', 'Not found'), missing(page.missing, 'jobs'), empty('Your history has no such job. It may still be running.')];
    if (!signal.aborted) setTitle(nameOf(entry));
    return [
      h('h1', nameOf(entry)),
      notice(entry.status === 'FAILED' ? 'bad' : 'warn', remark(entry)),
      h('div.tiles.history-result', tile('Status', resultBadge(entry)), tile('Objective', figure(entry.objective)), tile('Gap', gap(entry.gap)), tile('Time', duration(entry.seconds))),
      h('div.columns.wide-left', await logCard(entry), card('Details', details(entry))),
    ];
  }, signal, ENTRY_REFRESH_MILLIS);
  return {title: 'History', content: [backLink(), content]};
}

/** @type {(signal: AbortSignal, job: string) => Page} */
export function historyPage(signal, job) {
  const loop = choices().get('loop');
  if (job) return entryPage(signal, job);
  return loop ? loopPage(signal, loop) : listPage(signal);
}
