import {account, ApiError, command} from './api.js';
import {confirmChange, control, unreached} from './controls.js';
import {checkedField, closeButton, confirmAction, dialog} from './dialogs.js';
import {fill, h} from './dom.js';
import {paged, pageOf, searchField} from './live.js';
import {empty, table} from './view.js';
import {folded, moment} from './words.js';

/** @typedef {{user: string, created: string, inherited: boolean}} User As the command getusers gives them. */

const REFRESH_MILLIS = 10000;

/** The server's rule, which it also applies. */
const NAME = /^[\p{L}\p{N}_]([\p{L}\p{M}\p{N}._@$' -]{0,62}[\p{L}\p{M}\p{N}._$-])?$/u;

/** @type {Record<string, string>} */
const ADD_REFUSALS = {
  INVALID: 'This user has a key already. To replace it, revoke it first.',
  FORBIDDEN: 'The key would cross the network unencrypted, so none was made. Open the dashboard on the server itself, or turn on TLS.',
  LIMIT_EXCEEDED: 'The server has as many keys as it can hold. Revoke some first.',
};

/** @type {(user: string, key: string) => void} The key is in this dialog alone, and goes with it. */
function showKey(user, key) {
  const line = h('p.key', `Key = ${key}`);
  const copied = h('span.muted', {role: 'status'});
  async function copy() {
    getSelection()?.selectAllChildren(line);
    try {
      await navigator.clipboard.writeText(line.textContent ?? '');
      fill(copied, 'Copied');
    } catch {
      fill(copied, 'The browser refused. The line is selected for you to copy.');
    }
  }
  dialog(`The key of ${user}`, copy,
    h('p', 'It is shown only this once. This line goes into the user’s client.ini:'),
    line,
    h('p.muted', 'The part after “Key = ” also logs in to this dashboard, in place of a password.'),
    h('div.row.end', copied, h('button.primary', 'Copy the line'), closeButton('Done')));
}

/** @param {() => unknown} refresh */
function addUser(refresh) {
  const name = checkedField('Name', {}, text => NAME.test(text) ? '' : 'A name has up to 64 characters, and starts and ends with a letter or digit. Between them it may also have blanks and . _ - @ $ \'');
  const asking = confirmAction({
    title: 'Add a user',
    text: 'The user gets a personal key, which works at this node and all below it. From then on, nobody can use the name without the key.',
    fields: name.label,
    check: name.check,
    verb: 'Make the key',
    danger: false,
  }, async () => {
    const {result} = await command('adduser', [name.input.value.trim()]).catch(error => {
      throw error instanceof ApiError && error.code in ADD_REFUSALS ? new Error(ADD_REFUSALS[error.code]) : error;
    }).finally(() => void refresh());
    asking.close();
    showKey(String(result.user), String(result.key));
  });
}

/** @type {(user: string, refresh: () => unknown) => void} */
const revoke = (user, refresh) => confirmChange({
  title: `Revoke the key of ${user}?`,
  text: 'The key stops working at this node and all below it. The sessions and logins that were opened with it end, and its waiting and running batch jobs are cancelled. Results are kept, and a new key for the same name owns them.',
  verb: 'Revoke the key',
}, async () => `Revoked the key of ${user}.${unreached((await command('deluser', [user])).result)}`, {NOT_FOUND: 'This key has been revoked already.'}, refresh);

/** @type {(signal: AbortSignal) => Page} */
export function usersPage(signal) {
  if (!account?.administrator) {
    return {title: 'Users', content: [h('h1', 'Users'), h('section.card', empty('Only an administrator can see the users.'))]};
  }
  const refresh = () => list.refresh();
  const search = searchField({label: 'Search users'}, () => list.restart(), signal);
  const list = paged(async start => {
    const users = /** @type {User[]} */ ((await command('getusers')).result.users);
    const {items, next} = pageOf(users.filter(({user}) => folded(user).includes(folded(search.value.trim()))), start);
    const content = items.length === 0 ? empty(users.length ? 'No user matches.' : 'Nobody has a personal key yet.') : table([
      ['User', ({user}) => user, 'name'],
      ['Key made', ({created}) => moment(created, true)],
      ['Kept by', ({inherited}) => inherited ? 'A node above, where it can be revoked' : 'This node', 'wraps'],
      ['Manage', ({user, inherited}) => !inherited && control({label: 'Revoke', target: `the key of ${user}`, danger: true}, () => revoke(user, refresh)), 'actions'],
    ], items, ({user}) => user);
    return {content, next};
  }, signal, {refreshMillis: REFRESH_MILLIS});
  return {
    title: 'Users',
    content: [
      h('h1', 'Users'),
      h('p.muted', 'A personal key proves who a user is, and keeps their jobs their own. Those who log in with the shared password are not listed.'),
      h('div.row.spread', h('button', {onclick: () => addUser(refresh)}, 'Add a user'), search),
      h('section.card', list),
    ],
  };
}
