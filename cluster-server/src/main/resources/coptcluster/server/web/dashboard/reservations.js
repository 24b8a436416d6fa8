import {account, get, request} from './api.js';
import {confirmChange, control} from './controls.js';
import {fill, h, itself} from './dom.js';
import {filterButtons, live} from './live.js';
import {addReservation} from './reservation-form.js';
import {timeLine} from './time-line.js';
import {badge, empty, notice, table} from './view.js';
import {count, minuteOf, plural, roundDuration, sentence} from './words.js';

/** @typedef {Schema<'Reservation'>} Reservation */

/** Each list is a question to the root. */
const REFRESH_MILLIS = 5000;

/** @type {Record<string, number>} The server gives no repeats beyond the last of these. */
const HOURS_SHOWN = {'24 hours': 24, '7 days': 7 * 24, '14 days': 14 * 24};

/** @type {Record<Reservation['state'], [string, Tone]>} */
const STATES = {pending: ['Booked', ''], lead: ['Lead time', 'busy'], active: ['Active', 'good']};

/** Reservations are those of the whole tree, of which a child's own view has only a part. */
async function treeTokens() {
  const {parent, tokens} = await get('cluster');
  return parent?.linked ? (await get('nodes')).nodes.reduce((sum, node) => sum + (node.totalTokens ?? 0), 0) : tokens.total;
}

/** @param {Reservation} reservation */
const state = ({state: now, lackingTokens}) => lackingTokens > 0 ? badge(`Lacks ${plural(lackingTokens, 'token')}`, 'bad') : badge(...STATES[now]);

/** @param {Reservation} reservation Only an administrator is told other people's names. */
function members({users, userCount}) {
  const others = userCount - users.length;
  if (users.length === 0) return plural(others, 'other user');
  return users.join(', ') + (others > 0 ? ` and ${plural(others, 'other')}` : '');
}

/** @param {Reservation} reservation */
function when({occurrences: [next], repeat, zone}) {
  return [`${minuteOf(Date.parse(next.start))} to ${minuteOf(Date.parse(next.end))}`, repeat !== 'once' && h('small.muted', `${sentence(repeat)}, by the clock of ${zone}`)];
}

/** @type {(reservation: Reservation, refresh: () => unknown) => void} */
const confirmDeletion = ({name, tokens, repeat}, refresh) => confirmChange({
  title: `Delete the reservation ${name}?`,
  text: `It goes for good${repeat === 'once' ? '' : ', with all its repeats'}. Anyone may then have its ${plural(tokens, 'token')}. No job is stopped.`,
  verb: 'Delete the reservation',
  cancel: 'Keep it',
}, async () => {
  await request(`reservations/${encodeURIComponent(name)}`, {method: 'DELETE'});
  return `The reservation ${name} was deleted.`;
}, {NOT_FOUND: 'It has ended, or has been deleted already.'}, refresh);

/** @type {(reservations: Reservation[], refresh: () => unknown) => Content} */
function reservationTable(reservations, refresh) {
  /** @type {Column<Reservation>} */
  const manage = ['Manage', each => control({label: 'Delete', target: `the reservation ${each.name}`, danger: true}, () => confirmDeletion(each, refresh)), 'actions'];
  return table([
    ['Name', each => each.name, 'name'],
    ['State', state],
    ['Tokens', each => [count(each.tokens), each.state === 'active' && h('small.muted', `${count(each.usedTokens)} in use`)], 'number'],
    ['Users', members, 'name'],
    ['When', when, 'wraps'],
    ['Lead time', each => each.leadSeconds ? roundDuration(each.leadSeconds) : 'None'],
    ['Nodes', each => each.group ? `Group ${each.group}` : 'Any', 'name'],
    ...account?.administrator ? [manage] : [],
  ], reservations, each => each.name);
}

/** @type {(signal: AbortSignal) => Page} */
export function reservationsPage(signal) {
  const refresh = () => list.refresh();
  const plot = itself(h('div.stack'));
  let draw = () => {};
  const span = filterButtons({label: 'Time to show', name: 'show', options: Object.keys(HOURS_SHOWN)}, () => draw());
  const list = live(async () => {
    const [{time, reservations, warnings = []}, totalTokens] = await Promise.all([get('reservations'), treeTokens()]);
    draw = () => fill(plot, timeLine(reservations, {now: Date.parse(time), hours: HOURS_SHOWN[span.value], totalTokens}));
    draw();
    return [
      warnings.map(warning => notice('warn', sentence(warning))),
      reservations.length === 0 ? h('section.card', empty('No tokens are reserved.')) : [
        h('section.card', h('div.heading.row.spread', h('h2', 'Time line'), span), plot),
        h('section.card', reservationTable(reservations, refresh)),
      ],
    ];
  }, signal, REFRESH_MILLIS);
  return {
    title: 'Reservations',
    content: [
      h('div.row.spread', h('h1', 'Reservations'), account?.administrator && h('button', {onclick: () => addReservation(refresh)}, 'Add a reservation')),
      h('p.muted', `A reservation keeps tokens for its users. Times here are on your clock (${Intl.DateTimeFormat().resolvedOptions().timeZone}).`),
      list,
    ],
  };
}
