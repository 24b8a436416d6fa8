import {account, get} from './api.js';
import {h} from './dom.js';
import {PAGE_SIZE, paged} from './live.js';
import {card, empty, jobLink, table} from './view.js';
import {count, duration} from './words.js';

/** @type {(signal: AbortSignal) => Page} */
export function queuePage(signal) {
  const waiting = paged(async start => {
    const offset = Number(start);
    const {queue, more} = await get('queue', {offset, limit: PAGE_SIZE});
    const content = queue.length === 0 ? empty(account?.administrator ? 'Nothing is waiting.' : 'Nothing of yours is waiting.') : table([
      ['Place', entry => count(entry.place)],
      ['Job', entry => entry.job ? jobLink(entry.job) : 'interactive'],
      ['Client', entry => `${entry.user}@${entry.machine}`, 'name'],
      ['Waited', entry => duration(entry.waitSeconds), 'number'],
      ['Reason', entry => entry.reason, 'wraps'],
    ], queue);
    return {content, next: more && offset + PAGE_SIZE};
  }, signal);
  return {title: 'Queue', content: [h('h1', 'Queue'), card('Waiting', waiting)]};
}
