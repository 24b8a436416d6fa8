// Navigation. A page is a function of (signal, id) that returns a Page. The signal is raised when the page is left.
import {setTitle} from './address.js';
import {account, ApiError, follow, logOut} from './api.js';
import {clearToast} from './dialogs.js';
import {h, nodes} from './dom.js';
import {historyPage} from './history.js';
import {jobPage} from './job.js';
import {jobsPage} from './jobs.js';
import {loginPage} from './login.js';
import {nodesPage} from './nodes.js';
import {overviewPage} from './overview.js';
import {queuePage} from './queue.js';
import {reservationsPage} from './reservations.js';
import {acceptDrops, askForModel} from './solve.js';
import {sweepPage} from './sweep.js';
import {usagePage} from './usage.js';
import {usersPage} from './users.js';
import {empty} from './view.js';
import {sentence} from './words.js';

/** @type {Record<string, (signal: AbortSignal, id: string) => Page>} A star stands for an id. */
const PAGES = {
  '/': overviewPage,
  '/nodes': nodesPage,
  '/jobs': jobsPage,
  '/jobs/*': jobPage,
  '/sweeps/*': sweepPage,
  '/queue': queuePage,
  '/reservations': reservationsPage,
  '/history': historyPage,
  '/history/*': historyPage,
  '/usage': usagePage,
  '/users': usersPage,
};

/** @param {string} selector Of something in index.html. */
const part = selector => /** @type {HTMLElement} */ (document.querySelector(selector));
const main = part('main');
let leaving = new AbortController();
let listen = () => {};

/** @type {(title: string, text: string) => HTMLElement[]} */
const deadEnd = (title, text) => [h('h1', title), h('section.card', empty([sentence(text), h('br'), h('a', {href: '#/jobs'}, 'Go to the jobs')]))];
const missingPage = () => ({title: 'Not found', content: deadEnd('Not found', 'There is no such page.')});

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} section */
function showHeader(section) {
  part('nav').hidden = part('#account').hidden = !account;
  part('nav [href="#/users"]').hidden = !account?.administrator;
  part('nav').querySelectorAll('a').forEach(link => link.ariaCurrent = link.hash === `#/${section === 'sweeps' ? 'jobs' : section}` ? 'page' : null);
  part('#user').textContent = account ? account.user + (account.administrator ? ' · administrator' : '') : '';
  if (!account) {
    part('#offline').hidden = true;
    clearToast();
  }
}

/** @param {Schema<'Status'>} figures */
const markTrouble = ({lostNodes, silentNodes, parentLost}) => part('nav [href="#/nodes"]').toggleAttribute('data-trouble', lostNodes + silentNodes > 0 || parentLost);

function show() {
  leaving.abort();
  leaving = new AbortController();
  const {signal} = leaving;
  const [, section = '', id = ''] = location.hash.split('?')[0].split('/');
  const build = account ? PAGES[`/${section}${id && '/*'}`] ?? missingPage : loginPage;
  const page = build(signal, decoded(id));
  setTitle(page.title);
  showHeader(section);
  document.querySelectorAll('dialog').forEach(open => open.close());
  main.replaceChildren(...nodes(page.content));
  (account ? main : part('main input')).focus({preventScroll: true});

  // A browser has only six connections to a server, so a tab that is out of sight gives its own up.
  let hiding = new AbortController();
  listen = () => {
    hiding.abort();
    hiding = new AbortController();
    if (account && !document.hidden) follow(page.query ?? {}, onEvent, AbortSignal.any([signal, hiding.signal]));
  };
  /** @type {import('./api.js').Listener} */
  function onEvent(name, data) {
    part('#offline').hidden = name !== 'lost';
    if (name === 'status') markTrouble(/** @type {Schema<'Status'>} */ (data));
    if (data instanceof ApiError) {
      const title = data.status === 404 ? 'Not found' : 'Refused';
      leaving.abort();
      setTitle(title);
      main.replaceChildren(...deadEnd(title, data.message));
      if (data.status === 404) page.on?.notFound?.(data);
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
part('#logout').onclick = logOut;
part('#solve').onclick = () => askForModel();
acceptDrops();
show();
