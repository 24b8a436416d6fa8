import {get} from './api.js';
import {h} from './dom.js';
import {PAGE_SIZE, paged} from './live.js';
import {empty, jobLink, statusBadge, table} from './view.js';
import {duration, moment} from './words.js';

/** @param {Schema<'HistoryEntry'>[]} entries */
export const historyTable = entries => table([
  ['Job', entry => entry.kind === 'batch' ? jobLink(entry.job) : entry.job, 'name'],
  ['Status', entry => h('span', {title: `Engine: ${entry.engine ?? 'none'}\nChecked: ${entry.checked ?? 'nothing'}`}, statusBadge(entry.status))],
  ['Kind', entry => entry.kind],
  ['User', entry => entry.user, 'name'],
  ['Node', entry => entry.node],
  ['Waited', entry => duration(entry.waitSeconds), 'number'],
  ['Solved', entry => duration(entry.seconds), 'number'],
  ['Ended', entry => moment(entry.ended)],
  ['Stopped by, or error', entry => entry.stoppedBy, 'wraps'],
], entries, entry => entry.job);

/** @type {(signal: AbortSignal, job: string) => Page} */
export function historyPage(signal) {
  const list = paged(async start => {
    const offset = Number(start);
    const {history, more} = await get('history', {offset, limit: PAGE_SIZE});
    return {content: history.length ? historyTable(history) : empty('No job has ended yet.'), next: more && offset + PAGE_SIZE};
  }, signal);
  return {title: 'History', content: [h('h1', 'History'), h('section.card', list)]};
}
