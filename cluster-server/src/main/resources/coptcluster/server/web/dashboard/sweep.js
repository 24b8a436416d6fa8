import {choices, choose} from './address.js';
import {get, save} from './api.js';
import {fill, h, itself} from './dom.js';
import {engineTitle} from './engine-chooser.js';
import {modelLink, remark} from './jobs.js';
import {live} from './live.js';
import {settingTexts, valueText} from './parameter-values.js';
import {resultBadge} from './result.js';
import {noteServerTime, solvingTime} from './solving-time.js';
import {bestJobs, csv, parameterNames, parameterOf, sorted, varies} from './sweep-results.js';
import {badge, empty, missing, notice, table} from './view.js';
import {count, figure, gap, plural} from './words.js';

/** @typedef {Schema<'Job'>} Job */
/** @typedef {{title: string, value: (job: Job) => import('./sweep-results.js').Cell, cell: (job: Job) => Content, classes?: string}} SortableColumn */

const MAX_ROWS = 2000;
const LARGEST_PAGE = 500;

/** @param {string} sweep Its jobs come in the order of their submission. */
async function loadSweep(sweep) {
  let page = await get('jobs', {sweep, limit: LARGEST_PAGE});
  const jobs = [...page.jobs];
  const absent = [...page.missing];
  while (page.more && jobs.length < MAX_ROWS) {
    page = await get('jobs', {sweep, limit: LARGEST_PAGE, after: jobs.at(-1)?.job});
    jobs.push(...page.jobs);
    absent.push(...page.missing.filter(({node}) => !absent.some(known => known.node === node)));
  }
  return {jobs: jobs.reverse(), absent, cut: page.more};
}

/** @type {(name: string) => SortableColumn} */
const parameterColumn = name => ({
  title: name,
  value: job => parameterOf(job, name),
  cell(job) {
    const value = parameterOf(job, name);
    return value === undefined ? h('span.muted', 'default') : valueText(name, value);
  },
  classes: 'number',
});

/** @type {(jobs: Job[], best: Set<string>, partial: boolean) => SortableColumn[]} */
function columnsFor(jobs, best, partial) {
  /** @param {Job} job */
  const engine = job => job.engine && engineTitle(`${job.engine}:${job.engineVersion}`);
  // A job that is not shown, or has not ended, might yet be better.
  const bestLabel = partial ? 'Best shown' : jobs.every(job => job.ended) ? 'Best' : 'Best so far';
  /** @type {(SortableColumn | false)[]} */
  const columns = [
    {title: 'Model', value: job => job.name, cell: modelLink, classes: 'name'},
    varies(jobs, job => job.user) && {title: 'User', value: job => job.user, cell: job => job.user, classes: 'name'},
    varies(jobs.filter(engine), engine) && {title: 'Engine', value: engine, cell: engine},
    ...parameterNames(jobs).map(parameterColumn).filter(column => varies(jobs, column.value)),
    {title: 'Status', value: job => resultBadge(job).textContent, cell: resultBadge},
    {title: 'Objective', value: job => job.objective, cell: job => best.has(job.job) ? [badge(bestLabel, 'busy'), ' ', figure(job.objective)] : figure(job.objective), classes: 'number'},
    {title: 'Bound', value: job => job.bound, cell: job => figure(job.bound), classes: 'number'},
    {title: 'Gap', value: job => job.gap, cell: job => gap(job.gap), classes: 'number'},
    {title: 'Time', value: job => job.seconds, cell: solvingTime, classes: 'number'},
    {title: 'Node or reason', value: remark, cell: remark, classes: 'wraps'},
  ];
  return columns.filter(column => column !== false);
}

/** @param {Job[]} jobs */
function overview(jobs) {
  const states = Object.entries({running: 'RUNNING', waiting: 'QUEUED', failed: 'FAILED'})
    .map(([word, status]) => ({word, amount: jobs.filter(job => job.status === status).length}))
    .filter(({amount}) => amount > 0);
  const shared = Object.entries(jobs[0].parameters ?? {}).filter(([name]) => !varies(jobs, job => parameterOf(job, name)));
  const progress = states.map(({word, amount}) => `${count(amount)} ${word}`).join(', ') || 'all ended';
  return `${plural(jobs.length, 'job')}: ${progress}.${shared.length ? ` All have ${settingTexts(Object.fromEntries(shared)).join(', ')}.` : ''}`;
}

/** @param {string} text The mark at the start tells a spreadsheet that the names are in UTF-8. */
const csvFile = text => new Blob(['\ufeff', text], {type: 'text/csv'});

/** @type {(signal: AbortSignal, sweep: string) => Page} */
export function sweepPage(signal, sweep) {
  let order = {by: choices().get('sort') ?? '', descending: choices().has('down')};
  /** @type {Awaited<ReturnType<typeof loadSweep>>} */
  let loaded;
  const results = itself(h('div.stack'));

  /** @type {(by: string, descending: boolean) => void} */
  function sortBy(by, descending) {
    order = {by, descending};
    choose({sort: by, down: descending ? 'yes' : ''});
    draw();
  }

  /** @type {(columns: SortableColumn[], rows: Job[]) => HTMLElement} */
  function sortableTable(columns, rows) {
    const shown = table(columns.map(({title, cell, classes}) => [title, cell, classes]), rows, job => job.job);
    shown.querySelectorAll('th').forEach((head, index) => {
      const {title} = columns[index];
      head.ariaSort = title !== order.by ? null : order.descending ? 'descending' : 'ascending';
      head.replaceChildren(h('button.sorter', {type: 'button', onclick: () => sortBy(title, title === order.by && !order.descending)}, title));
    });
    return shown;
  }

  /** @param {SortableColumn[]} columns A narrow window shows no heads of columns to press. */
  const narrowSorter = columns => h('div.row.narrow-sorter',
    h('select', {ariaLabel: 'Sort by', value: order.by, onchange: event => sortBy(/** @type {HTMLSelectElement} */ (event.currentTarget).value, order.descending)},
      h('option', {value: ''}, 'As submitted'), columns.map(({title}) => h('option', {key: title, value: title}, `By ${title}`))),
    h('button', {type: 'button', ariaPressed: String(order.descending), onclick: () => sortBy(order.by, !order.descending)}, 'Reverse'));

  function draw() {
    const {jobs, absent, cut} = loaded;
    if (jobs.length === 0) return fill(results, missing(absent, 'jobs'), empty('You have no jobs in a sweep of this name.'));
    const best = bestJobs(jobs);
    const columns = columnsFor(jobs, best, cut || absent.length > 0);
    const places = new Map(jobs.map((job, place) => [job, place]));
    const rows = sorted(jobs, columns.find(({title}) => title === order.by)?.value ?? (job => places.get(job)), order.descending);
    fill(results,
      h('div.row.spread', h('p.overview', overview(jobs)), h('button', {type: 'button', onclick: () => save(csvFile(csv(rows)), `${sweep}.csv`)}, 'Download CSV')),
      missing(absent, 'jobs'),
      cut && notice('warn', `The table and its CSV have only the latest ${count(MAX_ROWS)} jobs of this sweep.`),
      narrowSorter(columns),
      sortableTable(columns, rows),
      best.size > 0 && h('small.muted', '“Best” marks the best objective among the jobs that solved the very same model.'));
  }

  const list = live(async () => {
    loaded = await loadSweep(sweep);
    draw();
    return results;
  }, signal);
  return {title: sweep, content: [h('h1', h('span.muted', 'Sweep '), sweep), h('section.card', list)], on: {status: noteServerTime}};
}
