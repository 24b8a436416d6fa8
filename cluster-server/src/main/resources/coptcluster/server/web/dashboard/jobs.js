import {get} from './api.js';
import {h} from './dom.js';
import {filterButtons, PAGE_SIZE, paged, searchField} from './live.js';
import {empty, jobLink, statusBadge, table} from './view.js';
import {assignments, duration, figure, fileName, gap, moment} from './words.js';

/** @type {Record<string, string[]>} */
const STATES = {All: [], Running: ['RUNNING'], Waiting: ['QUEUED'], Past: ['ENDED', 'FAILED']};

/** @param {Schema<'Job'>} job */
const remark = job => job.reason ?? job.error ?? (job.stoppedBy ? `stopped by ${job.stoppedBy}` : job.node);

/**
 * The jobs of a sweep differ only in their parameters, and a long path would hide the file's name.
 * @param {Schema<'Job'>} job
 */
function model(job) {
  const parameters = assignments(job.parameters).join(', ');
  return [jobLink(job.job, fileName(job.name ?? '') || job.job, job.name), parameters && h('small.muted', parameters)];
}

/** @param {Schema<'Job'>[]} jobs */
export const jobTable = jobs => table([
  ['Model', model, 'name'],
  ['Status', job => statusBadge(job.status)],
  ['User', job => job.user, 'name'],
  ['Objective', job => figure(job.objective), 'number'],
  ['Gap', job => gap(job.gap), 'number'],
  ['Time', job => duration(job.seconds), 'number'],
  ['Submitted', job => moment(job.submitted)],
  ['Node or reason', remark, 'wraps'],
], jobs, job => job.job);

/** @type {(signal: AbortSignal) => Page} */
export function jobsPage(signal) {
  const search = searchField({label: 'Search name, user or id'}, () => list.restart(), signal);
  const shown = filterButtons({label: 'Jobs to show', name: 'show', options: Object.keys(STATES)}, () => list.restart());
  const list = paged(async after => {
    const {jobs, more} = await get('jobs', {search: search.value, after, limit: PAGE_SIZE, state: STATES[shown.value]});
    const nothing = search.value || shown.value !== 'All' ? 'No job matches.' : 'No jobs yet. Drop a model file anywhere on this page to solve it.';
    return {content: jobs.length ? jobTable(jobs) : empty(nothing), next: more && jobs.at(-1)?.job};
  }, signal);
  return {title: 'Jobs', content: [h('h1', 'Batch jobs'), h('div.row.spread', shown, search), h('section.card', list)]};
}
