// The dialog in which an administrator adds a reservation. The server reads its times, as it does for the tool.
import {post} from './api.js';
import {confirmChange} from './controls.js';
import {checkedField} from './dialogs.js';
import {h} from './dom.js';
import {minuteOf, plural, sentence} from './words.js';

const REPEATS = {once: 'Never', daily: 'Every day', weekly: 'Every week'};

/** The server's rules, which it also applies. */
const NAME = /^[A-Za-z0-9][\w.-]{0,39}$/;

/** @param {string} text */
const namesIn = text => text.split(/[;,]/).map(name => name.trim()).filter(Boolean);

/** @type {(text: string) => string} A bare number has no unit, unless it is 0. */
const faultOfTime = text => /^0$|^\d.*[a-z]$/i.test(text) ? '' : 'Give a time with its unit, such as 2h, 90m or 1h30m.';

/** @param {Answer<'reservations', 'post'>} answer */
const addedText = ({reservation: {name, tokens, state, occurrences}, warnings = []}) =>
  [`${name} has ${plural(tokens, 'token')} from ${state === 'active' ? 'now' : minuteOf(Date.parse(occurrences[0].start))}.`, ...warnings.map(warning => sentence(warning, name))].join('\n');

/** @param {() => unknown} refresh */
export function addReservation(refresh) {
  const fields = {
    name: checkedField('Name', {name: 'name'}, text => NAME.test(text) ? '' : 'Use up to 40 of the letters a to z, digits and . _ -, starting with a letter or digit.'),
    tokens: checkedField('Tokens', {name: 'tokens', inputMode: 'numeric'}, text => /^0*[1-9]\d{0,8}$/.test(text) ? '' : 'Give a whole number, 1 or more.'),
    users: checkedField('Users', {name: 'users', placeholder: 'ann; bob'}, text => namesIn(text).length ? '' : 'Name at least one user.'),
    start: checkedField('Start (empty for now)', {name: 'start', type: 'datetime-local'}, () => ''),
    // The pages show this browser's clock, so that is the one that a start is typed by.
    zone: checkedField('Time zone', {name: 'zone', value: Intl.DateTimeFormat().resolvedOptions().timeZone}, text => text ? '' : 'Give a zone, such as Europe/Berlin or UTC.'),
    duration: checkedField('Duration', {name: 'duration', placeholder: 'such as 2h'}, faultOfTime),
    lead: checkedField('Lead time', {name: 'lead', value: '1h'}, faultOfTime),
    group: checkedField('Group of nodes', {name: 'group', placeholder: 'any node'}, () => ''),
  };
  const repeat = h('select', {name: 'repeat'}, Object.entries(REPEATS).map(([value, title]) => h('option', {value}, title)));

  async function add() {
    const typed = Object.fromEntries(Object.entries(fields).map(([name, {input}]) => [name, input.value.trim()]));
    return addedText(await post('reservations', {}, {...typed, tokens: Number(typed.tokens), users: namesIn(typed.users), start: typed.start || 'now', repeat: repeat.value}));
  }

  confirmChange({
    title: 'Add a reservation',
    text: 'From its start, these tokens go only to its users. During the lead time before, others get them only for work that will end in time. A batch job that still holds one at the start goes back into the queue.',
    fields: h('div.reservation-fields', Object.values(fields).map(field => field.label), h('label', 'Repeat', repeat)),
    check: () => Object.values(fields).every(field => field.check()),
    verb: 'Reserve the tokens',
    danger: false,
  }, add, {}, refresh);
}
