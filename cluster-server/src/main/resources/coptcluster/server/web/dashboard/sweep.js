import {get} from './api.js';
import {h} from './dom.js';
import {jobTable} from './jobs.js';
import {PAGE_SIZE, paged} from './live.js';
import {empty} from './view.js';

/** @type {(signal: AbortSignal, sweep: string) => Page} */
export function sweepPage(signal, sweep) {
  const list = paged(async after => {
    const {jobs, more} = await get('jobs', {sweep, after, limit: PAGE_SIZE});
    return {content: jobs.length ? jobTable(jobs) : empty('This sweep has no jobs.'), next: more && jobs.at(-1)?.job};
  }, signal);
  return {title: sweep, content: [h('h1', sweep), h('section.card', list)]};
}
