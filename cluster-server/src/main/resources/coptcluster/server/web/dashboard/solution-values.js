// The values of a job's solution, in pages.
import {get} from './api.js';
import {h} from './dom.js';
import {latestAnswer} from './latest-answer.js';
import {filterButtons, PAGE_SIZE, paged, searchField} from './live.js';
import {card, empty} from './view.js';
import {figure, plural} from './words.js';

/** @param {{name: string, value: number}[]} values */
const valueList = values => h('dl.values', values.map(({name, value}) => h('div', h('dt', name), h('dd', figure(value)))));

/**
 * @param {() => Schema<'Job'>} job gives the job as it is now, which has a solution
 * @param {AbortSignal} signal
 */
export function solutionValues(job, signal) {
  const search = searchField({label: 'Search variables', name: 'variable'}, () => list.restart(), signal);
  const shown = filterButtons({label: 'Values to show', name: 'values', options: ['All', 'Not zero']}, () => list.restart());
  /** @type {ReturnType<typeof latestAnswer<Answer<'jobs/id/values'>>>} */
  const remembered = latestAnswer();
  const list = paged(async start => {
    const {job: id, objective, ended} = job();
    const query = {search: search.value.trim(), nonzero: shown.value !== 'All', offset: Number(start) || 0, limit: PAGE_SIZE};
    const {total, more, values} = await remembered([query, objective, ended], () => get(`jobs/${id}/values`, query));
    const summary = h('p.muted', plural(total, 'variable'), !ended && ', in the best solution so far');
    return {content: values.length ? [summary, valueList(values)] : empty('No variable matches.'), next: more && query.offset + PAGE_SIZE};
  }, signal, {name: 'valuesFrom'});
  return Object.assign(card('Solution', h('div.stack', h('div.row.spread', shown, search), list)), {refresh: list.refresh});
}
