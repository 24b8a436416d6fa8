import {get} from './api.js';
import {h} from './dom.js';
import {filterButtons, PAGE_SIZE, paged, searchField} from './live.js';
import {settingTexts} from './parameter-values.js';
import {ACTION_TITLES, resultBadge} from './result.js';
import {askToTune} from './solve.js';
import {noteServerTime, solvingTime} from './solving-time.js';
import {sweepAddress} from './sweep-results.js';
import {empty, jobLink, missing, table} from './view.js';
import {figure, fileName, gap, moment} from './words.js';

/** @typedef {Schema<'Job'>} Job */

/** @type {Record<string, string[]>} */
const STATES = {All: [], Running: ['RUNNING'], Waiting: ['QUEUED'], Past: ['ENDED', 'FAILED']};

/** @param {Job} job */
export const remark = job => job.reason ?? job.error?.split('\n')[0] ?? (job.stoppedBy ? `stopped by ${job.stoppedBy}` : job.node);

/** @param {Job} job A long path would hide its file's name. */
export const modelLink = job => jobLink(job.job, fileName(job.name ?? '') || job.job, job.name);

/** @param {string} sweep */
export const sweepLink = sweep => h('a', {href: sweepAddress(sweep)}, sweep);

/** @param {Job} job The jobs of a sweep differ only in their parameters. */
function model(job) {
  const settings = [job.part && 'Part of another job', ACTION_TITLES[job.action ?? ''], ...settingTexts(job.parameters)].filter(Boolean).join(', ');
  return [modelLink(job), settings && h('small.muted', settings), job.sweep && h('small.muted', 'Sweep ', sweepLink(job.sweep))];
}

/** @param {Job[]} jobs */
const jobTable = jobs => table([
  ['Model', model, 'name'],
  ['Status', resultBadge],
  ['User', job => job.user, 'name'],
  ['Objective', job => figure(job.objective), 'number'],
  ['Gap', job => gap(job.gap), 'number'],
  ['Time', solvingTime, 'number'],
  ['Submitted', job => moment(job.submitted)],
  ['Node or reason', remark, 'wraps'],
], jobs, job => job.job);

/** @type {(signal: AbortSignal) => Page} */
export function jobsPage(signal) {
  const search = searchField({label: 'Search name, user or id'}, () => list.restart(), signal);
  const shown = filterButtons({label: 'Jobs to show', name: 'show', options: Object.keys(STATES)}, () => list.restart());
  const list = paged(async after => {
    const page = await get('jobs', {search: search.value, after, limit: PAGE_SIZE, state: STATES[shown.value]}).catch(error => {
      // The job after which this page starts has been deleted.
      if (after && error.code === 'NOT_FOUND') list.restart();
      throw error;
    });
    const filtered = search.value || shown.value !== 'All' || after || page.missing.length > 0;
    const nothing = filtered ? 'No job matches.' : 'No jobs yet. Drop a model file anywhere on this page to solve it.';
    return {content: [missing(page.missing, 'jobs'), page.jobs.length ? jobTable(page.jobs) : empty(nothing)], next: page.more && page.jobs.at(-1)?.job};
  }, signal);
  return {title: 'Jobs', content: [h('div.row.spread', h('h1', 'Batch jobs'), h('button', {onclick: () => askToTune()}, 'Tune a model')), h('div.row.spread', shown, search), h('section.card', list)], on: {status: noteServerTime}};
}
