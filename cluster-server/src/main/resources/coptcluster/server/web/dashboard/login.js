import {ApiError, lapsedAccount, logIn} from './api.js';
import {problemText} from './dialogs.js';
import {fill, h} from './dom.js';
import {form, notice} from './view.js';

/** @param {{expires: string}} lapsed */
const whyEnded = lapsed => Date.parse(lapsed.expires) <= Date.now()
  ? 'Your login has expired. Log in again to go on where you were.'
  : 'Your login has ended, perhaps because the server was restarted, or your password or key was changed. Log in again to go on where you were.';

/** @returns {Page} */
export function loginPage() {
  const name = h('input', {name: 'user', value: lapsedAccount?.user, autocomplete: 'username', autocapitalize: 'none', pattern: '[^:]*', title: 'A name has no colon.'});
  const secret = h('input', {name: 'secret', type: 'password', autocomplete: 'current-password'});
  const problem = notice('bad', lapsedAccount && whyEnded(lapsedAccount));
  const submit = () => logIn(name.value, secret.value).catch(error => {
    fill(problem, problemText(error));
    if (error instanceof ApiError && error.status === 401) secret.select();
  });
  return {
    title: 'Log in',
    content: h('section.card.login', form(submit,
      h('h1', 'Log in'),
      h('label', 'Name', name),
      h('label', 'Password or personal key', secret),
      problem,
      h('button.primary', 'Log in'),
      h('p.muted', 'If the server has no password, leave that field empty. An administrator sees all jobs. Anyone else without a personal key sees those submitted from this browser under this name.'))),
  };
}
