import {account, get} from './api.js';
import {ticking} from './clock.js';
import {banners, client, oldMark, work} from './cluster.js';
import {holderControls, waiterControls} from './controls.js';
import {fill, h} from './dom.js';
import {PAGE_SIZE, paged, pageOf, searchField} from './live.js';
import {badge, card, empty, missing, table} from './view.js';
import {count, duration, folded, plural, sentence} from './words.js';

/** @typedef {Schema<'Holder'>} Holder */

/** The route refuses to start further back. */
const MAX_OFFSET = 10_000;

/** @type {Record<Holder['state'], [string, Tone]>} */
const STATES = {
  idle: ['Idle', ''],
  uploading: ['Uploading', 'busy'],
  solving: ['Solving', 'busy'],
  callback: ['In callback', 'busy'],
  orphaned: ['Client gone', 'warn'],
  stopping: ['Stopping', 'warn'],
  stuck: ['Stuck', 'bad'],
  allocation: ['Allocated', ''],
};

/** @param {Holder} holder */
export const holderState = ({state, old, callbackSeconds}) =>
  [badge(...STATES[state]), old && [' ', oldMark()], state === 'callback' && h('small.muted', `for ${duration(callbackSeconds, 0)}`)];

/** @param {Holder} holder */
export const holderTime = ({seconds, old}) => old ? duration(seconds, 0) : ticking(seconds);

/** @param {Holder} holder An allocation has the same id on each of its nodes. */
export const holderKey = holder => `${holder.node} ${holder.session}`;

/** @type {(holders: Holder[], refresh: () => unknown) => Content} */
function holderTable(holders, refresh) {
  /** @type {Column<Holder>[]} */
  const controls = account?.administrator ? [['Manage', holder => holderControls(holder, refresh), 'actions']] : [];
  return table([
    ['What', work, 'name'],
    ['State', holderState],
    ['Client', client, 'name'],
    ['Node', holder => holder.node, 'name'],
    ['Tokens', holder => holder.allocation ? 'of an allocation' : count(holder.tokens), 'number'],
    ['Engine', holder => holder.engine],
    ['Time', holderTime, 'number'],
    ['Memory', ({memoryMegabytes}) => memoryMegabytes ? `${count(Math.round(memoryMegabytes))} MB` : null, 'number'],
    ...controls,
  ], holders, holderKey);
}

/** @type {(waiters: Schema<'QueueEntry'>[], refresh: () => unknown) => Content} */
function waiterTable(waiters, refresh) {
  /** @type {Column<Schema<'QueueEntry'>>[]} */
  const controls = account?.administrator ? [['Manage', waiter => waiterControls(waiter, refresh), 'actions']] : [];
  return table([
    ['What', work, 'name'],
    ['Place', waiter => count(waiter.place), 'number'],
    ['Client', client, 'name'],
    ['Came in at', waiter => waiter.node, 'name'],
    ['Asks for', waiter => [plural(waiter.tokens, 'token'), waiter.engine && h('small.muted', waiter.engine)]],
    ['Priority', waiter => waiter.priority, 'number'],
    ['Waited', waiter => ticking(waiter.waitSeconds), 'number'],
    ['Reason', waiter => sentence(waiter.reason, waiter.user), 'wraps'],
    ...controls,
  ], waiters, waiter => `${waiter.node} ${waiter.job ?? waiter.session}`);
}

/** @type {(signal: AbortSignal) => Page} */
export function queuePage(signal) {
  const above = h('div.stack');
  const refresh = () => Promise.all([holding.refresh(), waiting.refresh()]);
  const search = searchField({label: 'Search model, client or node'}, () => holding.restart(), signal);

  const holding = paged(async start => {
    const cluster = await get('cluster');
    fill(above, banners(cluster));
    const found = cluster.holders.filter(holder => folded([holder.name, client(holder), holder.node, holder.session, holder.job].join('\n')).includes(folded(search.value.trim())));
    const {items, next} = pageOf(found, start);
    const nothing = cluster.holders.length ? 'No holder matches.' : account?.administrator ? 'No token is taken.' : 'You hold no token.';
    return {content: items.length ? holderTable(items, refresh) : empty(found.length ? 'There are no more.' : nothing), next};
  }, signal, {name: 'holders'});

  const waiting = paged(async start => {
    const offset = Number(start) || 0;
    const page = await get('queue', {offset, limit: PAGE_SIZE});
    const nothing = offset ? 'There are no more.' : `Nothing${account?.administrator ? '' : ' of yours'} is waiting${page.missing.length ? ' at the other nodes' : ''}.`;
    return {
      content: [missing(page.missing, 'queue'), page.queue.length ? waiterTable(page.queue, refresh) : empty(nothing)],
      next: page.more && offset < MAX_OFFSET && offset + PAGE_SIZE,
    };
  }, signal);

  return {
    title: 'Queue',
    content: [
      h('h1', 'Queue'),
      above,
      h('section.card', {id: 'holders'}, h('div.heading.row.spread', h('h2', account?.administrator ? 'Holding tokens' : 'Your tokens'), search), holding),
      Object.assign(card('Waiting', waiting), {id: 'waiters'}),
    ],
  };
}
