// Compares the jobs of a sweep. Nothing here touches the page.

/** @typedef {Schema<'Job'>} Job */
/** @typedef {string | number | null | undefined} Cell */

/** Objectives that differ by less than this share are the same one, rounded differently. */
const TIE = 1e-9;

/** With these statuses, an objective is not that of a solution which can be relied on. */
const UNRELIABLE = ['NUMERICAL', 'IMPRECISE', 'UNBOUNDED', 'INF_OR_UNB', 'INFEASIBLE'];

const collator = new Intl.Collator('en', {numeric: true});

/** @param {string} sweep */
export const sweepAddress = sweep => `#/sweeps/${encodeURIComponent(sweep)}`;

/** @type {(jobs: Job[], valueOf: (job: Job) => Cell) => boolean} */
export const varies = (jobs, valueOf) => new Set(jobs.map(valueOf)).size > 1;

/** @param {Job[]} jobs */
export const parameterNames = jobs => [...new Map(jobs.flatMap(job => Object.keys(job.parameters ?? {})).map(name => [name.toLowerCase(), name])).values()].sort();

/** @type {(job: Job, name: string) => number | undefined} Names are stored as they were typed, in any letter case. */
export const parameterOf = (job, name) => Object.entries(job.parameters ?? {}).find(([own]) => own.toLowerCase() === name.toLowerCase())?.[1];

/**
 * The ids of the jobs whose solution is better than another's, and worse than none, for the very same model.
 * A name does not tell that, since a file may have been changed and submitted to the sweep again.
 * @param {Job[]} jobs
 */
export function bestJobs(jobs) {
  /** @type {Map<string, {id: string, cost: number}[]>} */
  const byModel = new Map();
  for (const {job: id, modelChecksum, direction, objective, status} of jobs) {
    if (!modelChecksum || !direction || objective == null || UNRELIABLE.includes(status)) continue;
    const rivals = byModel.get(modelChecksum) ?? [];
    rivals.push({id, cost: direction === 'maximize' ? -objective : objective});
    byModel.set(modelChecksum, rivals);
  }
  return new Set([...byModel.values()].flatMap(rivals => {
    const least = Math.min(...rivals.map(({cost}) => cost));
    const best = rivals.filter(({cost}) => cost - least <= TIE * Math.max(1, Math.abs(least)));
    return best.length < rivals.length ? best.map(({id}) => id) : [];
  }));
}

/** @type {(jobs: Job[], valueOf: (job: Job) => Cell, descending: boolean) => Job[]} Jobs without a value come last either way. */
export const sorted = (jobs, valueOf, descending) => [...jobs].sort((first, second) => {
  const [one, other] = [valueOf(first), valueOf(second)];
  if (one == null || other == null) return Number(one == null) - Number(other == null);
  const order = typeof one === 'number' && typeof other === 'number' ? one - other : collator.compare(String(one), String(other));
  return descending ? -order : order;
});

/** @param {Cell} cell A spreadsheet would take some texts for formulas, so those get an apostrophe. */
const csvCell = cell => typeof cell === 'string' ? `"${cell.replace(/^(?=\s*[=+\-@]|[\t\r\n])/, '\'').replaceAll('"', '""')}"` : String(cell ?? '');

/** @param {Job[]} jobs */
export function csv(jobs) {
  const fields = /** @type {const} */ (['job', 'name', 'user', 'status', 'objective', 'bound', 'gap', 'seconds', 'engine', 'node']);
  const names = parameterNames(jobs);
  const rows = jobs.map(job => [...fields.map(field => job[field]), ...names.map(name => parameterOf(job, name))]);
  return [[...fields, ...names], ...rows].map(row => `${row.map(csvCell).join(',')}\r\n`).join('');
}
