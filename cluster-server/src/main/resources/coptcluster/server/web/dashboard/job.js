import {download, post, request} from './api.js';
import {chart} from './chart.js';
import {attempt, confirmAction} from './dialogs.js';
import {fill, h} from './dom.js';
import {COMPRESSIONS} from './formats.js';
import uPlot from './uplot.js';
import {card, empty, facts, notice, statusBadge, tile} from './view.js';
import {assignments, duration, figure, fileName, gap, moment, sentence} from './words.js';

const MAX_LOG_CHARS = 200000;

function withoutExtension(name) {
  const compression = COMPRESSIONS.find(suffix => name.toLowerCase().endsWith(suffix)) ?? '';
  return name.slice(0, name.length - compression.length).replace(/\.[\w-]+$/, '');
}

function confirmStop(name, stop, started) {
  const outcome = started ? ' ends with the best solution that it has found so far.' : ' leaves the queue.';
  confirmAction({title: 'Stop this job?', text: [name, outcome], verb: 'Stop the job', cancel: 'Keep it'}, () => stop().then(() => `${name} is being stopped.`));
}

function confirmDeletion(name, path) {
  confirmAction({title: 'Delete this job?', text: [name, ' goes for good, with its model, log and solution.'], verb: 'Delete the job', cancel: 'Keep it'}, async () => {
    await request(path, {method: 'DELETE'});
    location.hash = '#/jobs';
    return `${name} was deleted.`;
  });
}

const elapsed = seconds => seconds < 120 ? `${figure(seconds)} s` : seconds < 7200 ? `${+(seconds / 60).toFixed(1)} min` : `${+(seconds / 3600).toFixed(1)} h`;

/** The first solutions are often so poor that they would flatten the rest, so they may lie off the chart. */
function settledRange({data: [times, ...lines]}) {
  const since = Math.max(0, times.findLastIndex(time => time <= times.at(-1) / 5));
  const values = lines.flatMap(line => line.slice(since)).filter(value => value != null);
  return values.length ? uPlot.rangeNum(values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b)), 0.1, true) : [0, 1];
}

export function jobPage(signal, id) {
  const path = `jobs/${encodeURIComponent(id)}`;
  const summary = h('div.stack', empty('Loading…'));
  const details = h('div');
  const log = h('pre', {tabIndex: 0, role: 'log', ariaLive: 'off', ariaLabel: 'Log'});
  const plot = chart({
    label: 'Best solution and bound over time',
    height: 230,
    format: figure,
    range: settledRange,
    elapsed,
    lines: [{label: 'Best solution', tone: 'accent', stepped: true}, {label: 'Bound', tone: 'good', stepped: true}],
  }, signal);
  const noPlot = empty('No solution or bound has been reported.');
  // Until the job is known, its empty plot and log would say what may not be true.
  const body = h('div.stack', {hidden: true}, h('div.columns.wide-left', card('Progress', plot, noPlot), card('Details', details)), card('Log', log));
  let points = [];
  let logChars = 0;

  function draw(latest) {
    const known = point => point.objective != null || point.bound != null;
    const shown = [...points, latest].filter(point => point.seconds != null && known(point)).sort((a, b) => a.seconds - b.seconds);
    plot.hidden = shown.length === 0;
    noPlot.hidden = !plot.hidden;
    plot.show(['seconds', 'objective', 'bound'].map(name => shown.map(point => point[name])));
  }

  function job(now) {
    const stem = withoutExtension(fileName(now.name)) || now.job;
    const save = (part, extension) => () => attempt(download(`${path}/${part}`, stem + extension));
    const cancel = () => confirmStop(now.name, () => post(`${path}/cancel`), now.status !== 'QUEUED');
    // The page's stream of events has ended with the job.
    const rerun = () => attempt(post(`${path}/rerun`).then(() => location.reload()));
    fill(summary,
      h('div.row',
        h('div.row.grow', h('h1', now.name || now.job), statusBadge(now.status)),
        h('div.row',
          h('button', {onclick: save('log', '.log')}, 'Download log'),
          h('button', {disabled: !now.hasSolution, onclick: save('solution', '.sol')}, 'Download solution'),
          now.ended && (now.stoppedBy || now.error) && h('button', {onclick: rerun}, 'Run again'),
          now.ended
            ? h('button.danger', {onclick: () => confirmDeletion(now.name || now.job, path)}, 'Delete')
            : h('button.danger', {onclick: cancel}, now.status === 'QUEUED' ? 'Cancel' : 'Interrupt'))),
      now.reason && notice('busy', `Waiting${now.place ? ` in place ${now.place}` : ''}: ${now.reason}`),
      now.error && notice('bad', now.error),
      now.warnings.map(warning => notice('warn', sentence(warning))),
      h('div.tiles', tile('Best solution', figure(now.objective)), tile('Bound', figure(now.bound)), tile('Gap', gap(now.gap)), tile('Solving time', duration(now.seconds))));
    if (body.hidden) {
      body.hidden = false;
      log.scrollTop = log.scrollHeight;
    }
    const parameters = assignments(now.parameters);
    fill(details, facts([
      ['Job', now.job],
      ['User', now.user],
      ['Node', now.node],
      ['Engine', now.engine && `${now.engine} ${now.engineVersion}`],
      ['Checked', now.checked],
      ['Sweep', now.sweep],
      ['Submitted', moment(now.submitted)],
      ['Started', moment(now.started)],
      ['Ended', moment(now.ended)],
      ['Stopped by', now.stoppedBy],
      ['Attempts', now.attempts > 1 ? now.attempts : null],
      ['Parameters', parameters.length ? parameters.map(text => h('div', text)) : 'the defaults'],
    ]));
    draw(now);
  }

  function addToLog({text}) {
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
    log.append(text);
    for (logChars += text.length; logChars > MAX_LOG_CHARS && log.childNodes.length > 1; log.firstChild.remove()) {
      logChars -= log.firstChild.length;
    }
    if (atEnd) log.scrollTop = log.scrollHeight;
  }

  function open() {
    points = [];
    logChars = 0;
    log.replaceChildren();
  }

  draw({});
  return {
    title: `Job ${id}`,
    query: {job: id},
    content: [summary, body],
    on: {open, job, log: addToLog, progress: more => points = points.concat(more.points)},
  };
}
