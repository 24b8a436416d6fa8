// Login and navigation. A page is a function of (signal, id) that returns {title, content, on, query}:
// `on` has its handlers of server events, and the signal is raised when the page is left.
import {account, follow, logIn, loginLapsed, logOut} from './api.js';
import {jobPage} from './job.js';
import {historyPage, jobsPage, queuePage} from './lists.js';
import {nodesPage} from './nodes.js';
import {overviewPage} from './overview.js';
import {acceptDrops, askForModel} from './solve.js';
import {empty, fill, form, h, notice, sentence} from './view.js';

const PAGES = new Map([['', overviewPage], ['nodes', nodesPage], ['jobs', jobsPage], ['queue', queuePage], ['history', historyPage]]);
const main = document.querySelector('main');
const byId = id => document.getElementById(id);
let leaving = new AbortController();
let listen = () => {};

function loginPage() {
  const name = h('input', {name: 'user', autocomplete: 'username', autocapitalize: 'none', pattern: '[^:]*'});
  const secret = h('input', {name: 'secret', type: 'password', autocomplete: 'current-password'});
  const problem = notice('bad', loginLapsed ? 'Your login has ended, perhaps because the server was restarted. Log in again to go on.' : '');
  const submit = () => logIn(name.value, secret.value).catch(error => fill(problem, sentence(error.message)));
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

const deadEnd = (title, text) => [h('h1', title), h('section.card', empty([sentence(text), h('br'), h('a', {href: '#/jobs'}, 'Go to the jobs')]))];
const missingPage = () => ({title: 'Not found', content: deadEnd('Not found', 'There is no such page.')});

function show() {
  leaving.abort();
  leaving = new AbortController();
  const {signal} = leaving;
  const [, section = '', id] = location.hash.split('?')[0].split('/');
  const build = !account ? loginPage : section === 'jobs' && id ? jobPage : PAGES.get(section) ?? missingPage;
  const page = build(signal, id);
  document.title = `${page.title} · COPT Cluster`;
  document.querySelector('nav').hidden = byId('account').hidden = !account;
  document.querySelectorAll('nav a').forEach(link => link.ariaCurrent = link.hash === `#/${section}` ? 'page' : null);
  document.querySelectorAll('dialog').forEach(open => open.close());
  byId('user').textContent = account ? account.user + (account.administrator ? ' · administrator' : '') : '';
  if (!account) byId('offline').hidden = true;
  main.replaceChildren(...[page.content].flat().filter(Boolean));
  (account ? main : main.querySelector('input')).focus({preventScroll: true});

  // A browser has only six connections to a server, so a tab that is out of sight gives its own up.
  let hiding = new AbortController();
  listen = () => {
    hiding.abort();
    hiding = new AbortController();
    if (account && !document.hidden) follow(page.query ?? {}, onEvent, AbortSignal.any([signal, hiding.signal]));
  };
  function onEvent(name, data) {
    byId('offline').hidden = name !== 'lost';
    if (name === 'refused') {
      leaving.abort();
      main.replaceChildren(...deadEnd(data.status === 404 ? 'Not found' : 'Refused', data.message));
    } else {
      page.on?.[name]?.(data);
    }
  }
  listen();
}

addEventListener('hashchange', () => {
  show();
  scrollTo(0, 0);
});
addEventListener('login', show);
document.addEventListener('visibilitychange', () => listen());
byId('logout').onclick = logOut;
byId('solve').onclick = () => askForModel();
acceptDrops();
show();
