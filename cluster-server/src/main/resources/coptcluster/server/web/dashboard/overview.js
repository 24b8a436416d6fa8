import {get} from './api.js';
import {chart, COUNTS} from './chart.js';
import {fill, h} from './dom.js';
import {jobTable} from './jobs.js';
import {live} from './live.js';
import {badge, card, empty, notice, tile} from './view.js';
import {count, gigabytes, percent} from './words.js';

const KEPT_SECONDS = 3600;
const GUARD = {OK: 'guard at rest', OFF: 'guard off', SOFT: 'above soft', HARD: 'above hard', FATAL: 'above fatal'};

const timed = figures => ({...figures, time: Date.parse(figures.time) / 1000});

/** For each sample, how many jobs ended in the minute before it. */
function perMinute(samples) {
  let first = 0;
  return samples.map(sample => {
    while (samples[first].time < sample.time - 60) first++;
    return Math.max(0, sample.endedJobs - samples[first].endedJobs);
  });
}

export function overviewPage(signal) {
  const heading = h('div.row', h('h1', 'Overview'));
  const problem = notice('bad');
  const tiles = h('div.tiles', ['Tokens in use', 'Waiting', 'Throughput', 'Memory'].map(label => tile(label, '–', 'Loading…')));
  const tokens = chart({label: 'Tokens over time', ...COUNTS, lines: [{label: 'In use', tone: 'accent', filled: true, stepped: true}, {label: 'Total', tone: 'muted', dashed: true, stepped: true}]}, signal);
  const flow = chart({label: 'Queue and throughput over time', ...COUNTS, lines: [{label: 'Waiting', tone: 'warn', stepped: true}, {label: 'Ended per minute', tone: 'good'}]}, signal);
  const memory = chart({
    label: 'Memory against its watermarks over time',
    range: [0, 1],
    format: share => percent(share),
    lines: [{label: 'In use', tone: 'accent', filled: true}, {label: 'Soft', tone: 'warn', dashed: true}, {label: 'Hard', tone: 'high', dashed: true}, {label: 'Fatal', tone: 'bad', dashed: true}],
  }, signal);
  const jobs = live(async () => {
    const [running, others] = await Promise.all([get('jobs', {state: 'RUNNING', limit: 8}), get('jobs', {limit: 8})]);
    const shown = [...running.jobs, ...others.jobs.filter(job => !running.jobs.some(each => each.job === job.job))].slice(0, 8);
    return shown.length ? jobTable(shown) : empty('No jobs yet. Drop a model file anywhere on this page to solve it.');
  }, signal);
  let samples = [];

  function status(figures) {
    const now = timed(figures);
    samples = [...samples.filter(sample => sample.time > now.time - KEPT_SECONDS && sample.time < now.time), now];
    const column = value => samples.map(value);
    const times = column(sample => sample.time);
    const share = sample => sample.memory.usedMegabytes / sample.memory.totalMegabytes;
    const ended = perMinute(samples);
    fill(heading, h('h1.grow', 'Overview'), now.draining && badge('Draining', 'warn'), h('span.muted', `${now.node} · version ${now.version}`));
    fill(tiles,
      tile('Tokens in use', `${count(now.treeTokens.used)} / ${count(now.treeTokens.total)}`, now.nodes > 1 ? `on ${now.nodes} nodes` : 'on this node'),
      tile('Waiting', count(now.waiting), 'in this node’s queue'),
      tile('Throughput', `${count(ended.at(-1))} / min`, `${count(now.endedJobs)} ended since the start`),
      tile('Memory', percent(share(now)), `of ${gigabytes(now.memory.totalMegabytes)} · ${GUARD[now.memory.guard]}`));
    tokens.show([times, column(sample => sample.treeTokens.used), column(sample => sample.treeTokens.total)]);
    flow.show([times, column(sample => sample.waiting), ended]);
    memory.show([times, column(share), ...['soft', 'hard', 'fatal'].map(mark => column(sample => sample.memory[mark]))]);
  }

  const open = () => Promise.all([get('status/samples'), get('status')]).then(([past, now]) => {
    if (signal.aborted) return;
    samples = past.samples.map(timed);
    fill(problem);
    status(now);
  }, error => error.status !== 0 && fill(problem, error.message));

  return {
    title: 'Overview',
    content: [heading, problem, tiles, h('div.columns', card('Tokens', tokens), card('Queue and throughput', flow), card('Memory of this node', memory)), card('Running and latest jobs', jobs)],
    on: {open, status},
  };
}
