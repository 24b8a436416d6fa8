import {account, ApiError, get} from './api.js';
import {chart, COUNTS} from './chart.js';
import {banners, client, work} from './cluster.js';
import {problemText} from './dialogs.js';
import {fill, h} from './dom.js';
import {historyTable} from './history.js';
import {live} from './live.js';
import {holderKey, holderState, holderTime} from './queue.js';
import {card, empty, missing, notice, table, tile} from './view.js';
import {count, figure, gap, gigabytes, percent, plural} from './words.js';

/** @typedef {Omit<Schema<'Status'>, 'time'> & {time: number}} Sample */

const KEPT_SECONDS = 3600;
const JOBS_SHOWN = 8;

/** Every node reads its disk for the history. */
const HISTORY_REFRESH_MILLIS = 5000;
const GUARD = {OK: 'guard at rest', OFF: 'guard off', SOFT: 'above soft', HARD: 'above hard', FATAL: 'above fatal'};

/** @type {(figures: Schema<'Status'>) => Sample} */
const timed = figures => ({...figures, time: Date.parse(figures.time) / 1000});

/** @param {Sample} sample */
const memoryShare = ({memory}) => memory.usedMegabytes / memory.totalMegabytes;

/**
 * For each sample, how many jobs ended in the minute before it.
 * @param {Sample[]} samples
 */
function perMinute(samples) {
  let first = 0;
  return samples.map(sample => {
    while (samples[first].time < sample.time - 60) first++;
    return Math.max(0, sample.treeEndedJobs - samples[first].treeEndedJobs);
  });
}

/** @param {Schema<'Holder'>[]} holders */
function runningJobs(holders) {
  const running = holders.filter(holder => holder.job).sort((a, b) => b.seconds - a.seconds);
  if (running.length === 0) return empty(account?.administrator ? 'No job is running.' : 'No job of yours is running.');
  return [
    table([
      ['Model', work, 'name'],
      ['State', holderState],
      ['Client', client, 'name'],
      ['Node', holder => holder.node, 'name'],
      ['Best solution', holder => figure(holder.objective), 'number'],
      ['Gap', holder => gap(holder.gap), 'number'],
      ['Time', holderTime, 'number'],
    ], running.slice(0, JOBS_SHOWN), holderKey),
    running.length > JOBS_SHOWN && h('p', h('a', {href: '#/queue'}, `See all ${count(running.length)} on the queue’s page`)),
  ];
}

async function latestJobs() {
  const page = await get('history', {limit: JOBS_SHOWN, fold: true});
  return [missing(page.missing, 'jobs'), page.history.length ? historyTable(page.history) : empty('No job has ended yet. Drop a model file anywhere on this page to solve it.')];
}

/** @param {AbortSignal} signal */
function charts(signal) {
  const tokens = chart({label: 'Tokens over time', ...COUNTS, lines: [{label: 'In use', tone: 'accent', filled: true, stepped: true}, {label: 'Total', tone: 'muted', dashed: true, stepped: true}]}, signal);
  const flow = chart({label: 'Queue and throughput over time', ...COUNTS, lines: [{label: 'Waiting', tone: 'warn', stepped: true}, {label: 'Ended per minute', tone: 'good'}]}, signal);
  const memory = chart({
    label: 'Memory against its watermarks over time',
    range: [0, 1],
    format: share => percent(share),
    lines: [{label: 'In use', tone: 'accent', filled: true}, {label: 'Soft', tone: 'warn', dashed: true}, {label: 'Hard', tone: 'high', dashed: true}, {label: 'Fatal', tone: 'bad', dashed: true}],
  }, signal);
  /** @param {Sample[]} samples */
  function show(samples) {
    const times = samples.map(sample => sample.time);
    tokens.show([times, samples.map(sample => sample.treeTokens.used), samples.map(sample => sample.treeTokens.total)]);
    flow.show([times, samples.map(sample => sample.treeWaiting), perMinute(samples)]);
    memory.show([times, samples.map(memoryShare), .../** @type {const} */ (['soft', 'hard', 'fatal']).map(mark => samples.map(sample => sample.memory[mark]))]);
  }
  return {element: h('div.columns', card('Tokens', tokens), card('Queue and throughput', flow), card('Memory of this node', memory)), show};
}

/** @type {(cluster: Schema<'Cluster'> | undefined, samples: Sample[]) => Content} */
function figures(cluster, samples) {
  const now = samples.at(-1);
  const linked = cluster?.nodes.filter(node => node.state !== 'lost').length ?? 0;
  /** @type {(label: string, texts: string[] | undefined) => Content} */
  const known = (label, [value, note] = ['–', 'Loading…']) => tile(label, value, note);
  return [
    known('Tokens in use', cluster && [`${count(cluster.tokens.used)} / ${count(cluster.tokens.total)}`, `${count(cluster.tokens.free)} free · ${plural(linked, 'node')}`]),
    known('Waiting', cluster && [count(cluster.waiting), linked > 1 ? 'at all nodes' : 'at this node']),
    known('Throughput', now && [`${count(perMinute(samples).at(-1) ?? 0)} / min`, `${plural(now.treeEndedJobs, 'job')} ended since the start`]),
    known('Memory of this node', now && [percent(memoryShare(now)), `of ${gigabytes(now.memory.totalMegabytes)} · ${GUARD[now.memory.guard]}`]),
  ];
}

/** @type {(signal: AbortSignal) => Page} */
export function overviewPage(signal) {
  /** @type {Schema<'Cluster'> | undefined} */
  let cluster;
  /** @type {Sample[]} */
  let samples = [];
  const everyones = account?.administrator;
  const node = h('span.muted');
  const above = h('div.stack');
  const problem = notice('bad');
  const tiles = h('div.tiles', figures(cluster, samples));
  const plots = charts(signal);
  const running = live(async () => {
    cluster = await get('cluster');
    fill(node, `${cluster.node} · version ${cluster.version}`, cluster.nodes.some(each => each.own && each.draining) && ' · draining');
    fill(above, banners(cluster));
    fill(tiles, figures(cluster, samples));
    return runningJobs(cluster.holders);
  }, signal);

  /** @param {Schema<'Status'>} latest */
  function status(latest) {
    const now = timed(latest);
    samples = [...samples.filter(sample => sample.time > now.time - KEPT_SECONDS && sample.time < now.time), now];
    fill(tiles, figures(cluster, samples));
    plots.show(samples);
  }

  const open = () => Promise.all([get('status/samples'), get('status')]).then(([past, now]) => {
    if (signal.aborted) return;
    samples = past.samples.map(timed);
    fill(problem);
    status(now);
  }, error => fill(problem, !(error instanceof ApiError && error.unreachable) && problemText(error)));

  return {
    title: 'Overview',
    content: [
      h('div.row.spread', h('h1', 'Overview'), node), above, problem, tiles, plots.element,
      Object.assign(card(everyones ? 'Running jobs' : 'Your running jobs', running), {id: 'running'}),
      Object.assign(card(everyones ? 'Latest jobs' : 'Your latest jobs', live(latestJobs, signal, HISTORY_REFRESH_MILLIS)), {id: 'latest'}),
    ],
    on: {open, status},
  };
}
