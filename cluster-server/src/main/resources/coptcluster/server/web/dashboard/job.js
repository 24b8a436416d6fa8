import {setTitle} from './address.js';
import {download, get, post, request} from './api.js';
import {attempt, confirmAction} from './dialogs.js';
import {fill, h, itself} from './dom.js';
import {engineTitle} from './engine-chooser.js';
import {explanationCard, needsExplanation, ownFindings} from './explanation.js';
import {logView, progressPlot} from './job-progress.js';
import {sweepLink} from './jobs.js';
import {nameParts} from './model-chooser.js';
import {settingTexts} from './parameter-values.js';
import {raceCard} from './race.js';
import {isLooselyOptimal, resultBadge} from './result.js';
import {solutionValues} from './solution-values.js';
import {askToRunAgain, askToSolveWithBest, askToTune} from './solve.js';
import {noteServerTime, solvingTime} from './solving-time.js';
import {tuningCard, tuningTiles} from './tuning.js';
import {card, empty, facts, jobLink, notice, tile} from './view.js';
import {duration, figure, fileName, gap, moment, sentence} from './words.js';

/** @typedef {Schema<'Job'>} Job */

/** @param {Job} job */
const nameOf = job => job.name || job.job;

/** @param {Job} job */
const explains = job => job.action === 'iis' || job.action === 'relax';

/** @param {Job} job */
const tunes = job => job.action === 'tune';

/** @param {Job} job A part's solutions go to its race or tuning run. */
const keepsSolution = job => !explains(job) && !tunes(job) && !job.part;

/** @param {Job} job Its home remembers only how it ended, and not for long. */
const isEndedPart = job => Boolean(job.part && job.ended);

/** @param {Job} job */
const stemOf = job => nameParts(fileName(job.files?.[0] ?? job.name ?? '')).stem || job.job;

/** @param {Job} job */
function confirmStop(job) {
  const outcome = job.status === 'QUEUED' ? ' leaves the queue.' : job.part ? ' ends. The job that it is part of goes on.' : ' ends with the best that it has found so far.';
  confirmAction({title: 'Stop this job?', text: [nameOf(job), outcome], verb: 'Stop the job', cancel: 'Keep it'}, async () => {
    await post(`jobs/${job.job}/cancel`);
    return `${nameOf(job)} is being stopped.`;
  });
}

/** @param {Job} job */
function confirmDeletion(job) {
  confirmAction({title: 'Delete this job?', text: [nameOf(job), ' goes for good, with its model, log and solution.'], verb: 'Delete the job', cancel: 'Keep it'}, async () => {
    await request(`jobs/${job.job}`, {method: 'DELETE'});
    location.hash = '#/jobs';
    return `${nameOf(job)} was deleted.`;
  });
}

/** @param {Job} job */
function actions(job) {
  const stem = stemOf(job);
  /** @type {(part: string, name?: string) => HTMLElement} */
  const saver = (part, name) => h('button', {key: part, disabled: part === 'solution' && !job.hasSolution, onclick: () => attempt(download(`jobs/${job.job}/${part}`, name))}, `Download ${part}`);
  const resume = () => attempt(post(`jobs/${job.job}/rerun`), `${nameOf(job)} is back in the queue.`);
  // Resume takes the place of the button that stopped the job, and with it the focus. Delete never does.
  const stopOrResume = job.ended
    ? Boolean(job.stoppedBy || job.error) && h('button', {key: 'course', title: 'Queue this very job again, from the best that it has found so far', onclick: resume}, job.error ? 'Retry' : 'Resume')
    : h('button.danger', {key: 'course', onclick: () => confirmStop(job)}, job.status === 'QUEUED' ? 'Cancel' : 'Interrupt');
  return h('div.row.job-actions', {role: 'group', ariaLabel: 'Actions'},
    !job.part && !tunes(job) && h('button', {key: 'again', title: 'Solve this model as a new job, with settings that you can change', onclick: () => askToRunAgain(job)}, 'Run again'),
    !job.part && !explains(job) && h('button', {key: 'tune', title: 'Search for parameters that solve this model sooner', onclick: () => askToTune(job)}, tunes(job) ? 'Tune again' : 'Tune'),
    !job.part && !job.files?.length && saver('model'),
    !isEndedPart(job) && saver('log', `${stem}.log`),
    keepsSolution(job) && saver('solution', `${stem}.sol`),
    !isEndedPart(job) && stopOrResume,
    job.ended && !job.part && h('button.danger', {key: 'delete', onclick: () => confirmDeletion(job)}, 'Delete'));
}

/** @param {Job} job */
const tuningActions = job => h('div.row',
  h(`button.${job.ended ? 'primary' : ''}`, {key: 'solve', onclick: () => askToSolveWithBest(job)}, 'Solve with the best settings'),
  h('button', {key: 'par', onclick: () => attempt(download(`jobs/${job.job}/par`, `${stemOf(job)}.par`))}, 'Download .par'));

/** @type {(part: Job, ended: boolean) => Content} A session's race or tuning run has no page. */
function aboutPart({origin}, ended) {
  const whole = origin ? jobLink(origin, 'another job', origin) : 'another job';
  return ended ? ['This racer or trial has ended, and its log is not kept. Its result has gone to ', whole, '.'] : ['This is a racer or a trial of ', whole, ', which gets its result. It is deleted when it ends.'];
}

/** @param {Job} job */
const notices = job => [
  job.part && notice('busy', aboutPart(job, Boolean(job.ended))),
  job.reason && notice('busy', `Waiting${job.place ? ` in place ${job.place}` : ''}: ${job.reason}`),
  job.error && notice('bad', sentence(job.error, job.name, fileName(job.name ?? ''))),
  isLooselyOptimal(job) && notice('warn', `This solution may not be the best. The solver stopped at a gap of ${gap(job.gap)}, which the job’s parameters allow. Run it again with a smaller RelGap or AbsGap to get closer.`),
  job.warnings.map(warning => notice('warn', sentence(warning, job.name, fileName(job.name ?? '')))),
];

/** @param {Job} job */
function details(job) {
  const parameters = settingTexts(job.parameters);
  return facts([
    ['Job', job.job],
    ['User', job.user],
    ['Kept on', job.home === job.node ? null : job.home],
    ['Node', job.node],
    ['Engine', job.engine && engineTitle(`${job.engine}:${job.engineVersion}`)],
    ['Checked', job.checked],
    ['Models', job.files?.length ? job.files.map(name => h('div', name)) : null],
    ['Sweep', job.sweep && sweepLink(job.sweep)],
    [explains(job) ? 'Explains' : job.part ? 'Part of' : 'Model from', job.origin && jobLink(job.origin)],
    ['Submitted', moment(job.submitted)],
    ['Started', moment(job.started)],
    ['Ended', moment(job.ended)],
    ['Stopped by', job.stoppedBy],
    ['Attempts', (job.attempts ?? 0) > 1 ? job.attempts : null],
    ['Parameters', parameters.length ? parameters.map(text => h('div', text)) : 'the defaults'],
  ]);
}

/** @type {(signal: AbortSignal, id: string) => Page} */
export function jobPage(signal, id) {
  const deleted = new AbortController();
  const shownSignal = AbortSignal.any([signal, deleted.signal]);
  const summary = h('div.stack', empty('Loading…'));
  const results = h('div.stack', {hidden: true});
  const factSheet = h('div');
  const plot = progressPlot(signal);
  const progress = card('Progress', plot.content);
  const race = raceCard(shownSignal);
  const log = logView();
  const logCard = card('Log', log.element);
  // Until the job is known, its empty plot and log would say what may not be true.
  const body = h('div.stack', {hidden: true}, results, h('div.columns.wide-left', progress, card('Details', factSheet)), logCard);
  /** @type {Job | undefined} */
  let latest;
  /** @type {HTMLElement | undefined} */
  let explanation;
  /** @type {ReturnType<typeof solutionValues> | undefined} */
  let values;

  /** @param {Job} job */
  function drawResults(job) {
    if (!explanation && explains(job)) explanation = itself(ownFindings(job, shownSignal));
    if (!explanation && keepsSolution(job) && needsExplanation(job)) explanation = itself(explanationCard(job, shownSignal));
    fill(results, explanation, job.race && race, job.tuning && tuningCard(job.tuning, tuningActions(job)));
    results.hidden = !results.hasChildNodes();
    if (job.race) race.draw(job.race);
    if (!values && job.hasSolution && keepsSolution(job)) {
      values = solutionValues(() => latest ?? job, shownSignal);
      // A log that someone is watching must not be pushed out of sight.
      if (body.hidden && job.ended) logCard.before(values);
      else logCard.after(values);
    } else if (job.ended) {
      values?.refresh();
    }
  }

  /** @type {(job: Job, absent?: boolean) => void} While its home is absent, nobody knows whether the job still runs. */
  function drawSummary(job, absent = false) {
    const time = absent ? duration(job.seconds) : solvingTime(job);
    const hasFigures = (keepsSolution(job) || isEndedPart(job)) && !needsExplanation(job);
    fill(summary,
      h('div.row', h('div.row.grow', h('h1', nameOf(job)), resultBadge(job)), actions(job)),
      absent && notice('warn', `The node that keeps this job, ${job.home}, does not answer. This is the job as it was last heard of.`),
      notices(job),
      hasFigures && h('div.tiles.figures', tile('Best solution', figure(job.objective)), tile('Bound', figure(job.bound)), tile('Gap', gap(job.gap)), tile('Solving time', time)),
      job.tuning && tuningTiles(job.tuning, job.status),
      !hasFigures && !tunes(job) && h('p.muted', 'Solving time: ', time));
    progress.hidden = !hasFigures || Boolean(job.race || job.part);
    logCard.hidden = isEndedPart(job) && !log.element.hasChildNodes();
    progress.parentElement?.classList.toggle('columns', !progress.hidden);
  }

  /** @param {Job} job */
  function draw(job) {
    latest = job;
    setTitle(fileName(nameOf(job)));
    drawSummary(job);
    drawResults(job);
    if (body.hidden) {
      body.hidden = false;
      log.toEnd();
    }
    fill(factSheet, details(job));
    plot.draw(job);
  }

  function forgetRun() {
    plot.clear();
    log.clear();
  }

  function gone() {
    deleted.abort();
    const why = latest?.part ? aboutPart(latest, true) : 'This job has been deleted.';
    fill(page, h('h1', latest ? nameOf(latest) : id), h('section.card', empty([why, h('br'), h('a', {href: '#/jobs'}, 'Go to the jobs')])));
  }

  /** The history links to racers, trials and other jobs that have been deleted, so it shows what it has kept. */
  async function notFound() {
    const address = location.hash;
    const kept = await get('history', {job: id, limit: 1}).catch(() => null);
    if (kept?.history.length && location.hash === address) location.replace(`#/history/${encodeURIComponent(id)}?deleted=yes`);
  }

  function unreachable() {
    if (latest) drawSummary(latest, true);
    else fill(summary, notice('warn', 'The node that keeps this job does not answer. The job shows here as soon as the node is back.'));
  }

  const page = h('div.stack', summary, body);
  return {
    title: 'Job',
    query: {job: id},
    content: page,
    on: {status: noteServerTime, open: forgetRun, restart: forgetRun, job: draw, log: log.add, progress: plot.add, gone, notFound, unreachable},
  };
}
