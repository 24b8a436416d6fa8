// Building blocks of the pages. Text only ever becomes text nodes: nothing here parses markup.

const REFRESH_MILLIS = 2000;

/** An element, as in h('a.quiet', {href}, 'text'). */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name in element) element[name] = value;
      else element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child != null && child !== false);

/** Shows new content, touching only what differs, so that focus and selected text survive. */
export function fill(parent, ...children) {
  const fresh = present(children).map(child => child instanceof Node ? child : new Text(child));
  [...parent.childNodes].slice(fresh.length).forEach(node => node.remove());
  fresh.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(node);
    } else if (old instanceof Element && old.cloneNode().isEqualNode(node.cloneNode())) {
      old.onclick = node.onclick;
      fill(old, [...node.childNodes]);
    } else if (!old.isEqualNode(node)) {
      old.replaceWith(node);
    }
  });
}

export const card = (title, ...children) => h('section.card', h('h2', title), children);
export const empty = text => h('p.empty', text);
export const notice = (tone, text = '') => h(`p.notice.${tone}`, {role: 'alert'}, text);
export const badge = (text, tone = '') => h(`span.badge.${tone}`, text);
export const tile = (label, value, note) => h('div.card', h('p.muted', label), h('strong', value), h('p.muted', note));
export const facts = pairs => h('dl', pairs.filter(([, value]) => value != null).map(([name, value]) => [h('dt', name), h('dd', value)]));

export function bar(share, tone = '') {
  const filled = h('div');
  filled.style.width = `${Math.round(100 * Math.min(1, share || 0))}%`;
  return h(`div.bar.${tone}`, filled);
}

/** Each column is [title, cell of an item, classes]. */
export function table(columns, items) {
  const cell = (content, classes) => h(`td.${classes}`, typeof content === 'string' ? {title: content} : {}, content ?? '–');
  return h('div.scroll', h('table',
    h('thead', h('tr', columns.map(([title, , classes = '']) => h(`th.${classes}`, {scope: 'col'}, title)))),
    h('tbody', items.map(item => h('tr', columns.map(([, content, classes = '']) => cell(content(item), classes)))))));
}

const TONES = {OPTIMAL: 'good', RUNNING: 'busy', QUEUED: '', FAILED: 'bad'};

export function statusBadge(status) {
  const words = status === 'QUEUED' ? 'Waiting' : status[0] + status.slice(1).toLowerCase().replaceAll('_', ' ');
  return badge(words, TONES[status] ?? 'warn');
}

export const jobLink = (id, text = id, title = text) => h('a', {href: `#/jobs/${encodeURIComponent(id)}`, title}, text);
export const fileName = path => path.replace(/^.*[/\\]/s, '');
export const assignments = parameters => Object.entries(parameters).map(([name, value]) => `${name} = ${value}`);
export const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);
export const count = value => value.toLocaleString('en');
export const figure = value => value == null ? '–' : String(Number(value.toPrecision(10)));
export const percent = (share, digits = 0) => share == null ? '–' : `${(100 * share).toFixed(digits)}%`;
export const gap = share => share > 0 && share < 1e-4 ? '< 0.01%' : percent(share, 2);
export const gigabytes = megabytes => `${(megabytes / 1024).toFixed(1)} GB`;
export const moment = time => time && new Date(time).toLocaleString([], {month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23'});

export function duration(seconds) {
  if (seconds == null) return '–';
  if (seconds < 60) return `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

let toastTimer;

export function toast(text) {
  const element = document.getElementById('toast');
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.textContent = '', 6000);
}

/** Runs what a button does, and says how it went. */
export const attempt = (action, success) => action.then(() => success && toast(success), error => toast(error.message));

/** A modal form, which goes away when it is closed. */
export function dialog(title, onsubmit, ...children) {
  const element = h('dialog', {ariaLabel: title, onclose: () => element.remove()}, form(onsubmit, h('h1', title), children));
  document.body.append(element);
  element.showModal();
  return element;
}

export function form(onsubmit, ...children) {
  const element = h('form.stack', children);
  element.onsubmit = event => {
    event.preventDefault();
    onsubmit();
  };
  return element;
}

export const closeButton = text => h('button', {type: 'button', onclick: event => event.target.closest('dialog').close()}, text);

export function confirmStop(name, stop, started = true) {
  const outcome = started ? ' ends with the best solution that it has found so far.' : ' leaves the queue.';
  confirmChange('Stop', [name, outcome], () => attempt(stop(), `${name} is being stopped.`));
}

/** Asks before a change to a job that cannot be undone. */
export function confirmChange(verb, explanation, change) {
  const asking = dialog(`${verb} this job?`, () => {
    asking.close();
    change();
  }, h('p', ...explanation), h('div.row.end', closeButton('Keep it'), h('button.danger', `${verb} the job`)));
}

/** An element that keeps showing what `load` returns. Its refresh() loads again at once. */
export function live(load, signal, loading = 'Loading…') {
  const content = h('div.stack', empty(loading));
  const problem = notice('bad');
  const element = h('div.stack', problem, content);
  let timer;
  let round = 0;
  let filled = false;
  element.refresh = async () => {
    clearTimeout(timer);
    const mine = ++round;
    // A list costs the scheduler time, so a tab that is out of sight does not ask.
    if (signal.aborted || document.hidden) return;
    try {
      const loaded = await load();
      if (mine !== round) return;
      fill(content, loaded);
      filled = true;
      fill(problem);
    } catch (error) {
      if (mine !== round) return;
      // A lost connection has its own banner.
      if (error.status !== 0) fill(problem, sentence(error.message));
      if (!filled) fill(content, empty('This could not be loaded. Trying again…'));
    }
    timer = setTimeout(element.refresh, REFRESH_MILLIS);
  };
  document.addEventListener('visibilitychange', element.refresh, {signal});
  element.refresh();
  return element;
}
