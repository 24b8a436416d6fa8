// An administrator's changes to nodes, jobs and sessions. Each asks first, names its target, and says what follows.
import {ApiError, command, post} from './api.js';
import {client} from './cluster.js';
import {checkedField, confirmAction} from './dialogs.js';
import {h} from './dom.js';
import {count, plural} from './words.js';

/** As for the command settoken. */
const MAX_TOKENS = 1_000_000;

/**
 * @typedef {() => unknown} Refresh Loads the page's view again. A confirmation does not wait for it.
 * @typedef {Parameters<typeof confirmAction>[0]} Question
 */

/**
 * A button that asks, and then makes a change.
 * @param {{label: string, target: string, danger?: boolean, disabled?: boolean}} button
 * @param {() => unknown} ask
 */
export const control = ({label, target, danger, disabled}, ask) =>
  h(`button.${danger ? 'danger' : ''}`, {type: 'button', ariaLabel: `${label}: ${target}`, disabled, onclick: ask}, label);

/**
 * Asks, and then makes a change. The server's refusals speak of the tool's commands, so those that can be foreseen get other words.
 * @param {Question} question
 * @param {() => Promise<string>} change
 * @param {Record<string, string>} refusals By the error's name in the API.
 * @param {Refresh} refresh
 */
export function confirmChange(question, change, refusals, refresh) {
  confirmAction(question, () => change().catch(error => {
    if (!(error instanceof ApiError)) throw error;
    throw new Error(error.unreachable ? 'The server did not answer, so the change may not have been made.' : refusals[error.code] ?? error.message);
  }).finally(() => void refresh()));
}

/** @type {(node: string, gone?: string) => Record<string, string>} */
const refusalsAt = (node, gone = `${node} is no longer in the cluster.`) => ({
  NOT_FOUND: gone,
  UNREACHABLE: `${node} did not answer. It may still make the change if it wakes up.`,
});

/** @type {(node: Schema<'ClusterNode'>, refresh: Refresh) => void} */
function setTokens({node, tokens}, refresh) {
  const field = checkedField('Number of tokens', {value: String(tokens.total), inputMode: 'numeric'},
    text => /^\d+$/.test(text) && Number(text) <= MAX_TOKENS ? '' : `Give a whole number from 0 to ${count(MAX_TOKENS)}.`);
  confirmChange({
    title: `Set the tokens of ${node}`,
    text: `It has ${plural(tokens.total, 'token')}, with ${count(tokens.used)} in use. Sessions keep the tokens that they hold, so nothing is stopped. The change lasts until the node restarts.`,
    fields: field.label,
    check: field.check,
    verb: 'Set the tokens',
    danger: false,
  }, async () => {
    const {result} = await command('settoken', [String(Number(field.input.value))], node);
    return `${node} now has ${plural(Number(result.totalTokens), 'token')}.`;
  }, refusalsAt(node), refresh);
  field.input.select();
}

/** @type {(node: Schema<'ClusterNode'>, refresh: Refresh) => void} */
const drain = ({node}, refresh) => confirmChange({
  title: `Drain ${node}?`,
  text: 'It admits no new session or batch job until you resume it, or it restarts. Running jobs go on, and open sessions may start more solves. The nodes below it are not drained.',
  verb: 'Drain the node',
  danger: false,
}, () => command('drain', [], node).then(() => `${node} is draining.`), refusalsAt(node), refresh);

/** @type {(node: Schema<'ClusterNode'>, refresh: Refresh) => void} */
const resume = ({node}, refresh) => confirmChange({
  title: `Resume ${node}?`,
  text: 'It admits sessions and batch jobs again, so those that wait may start there at once.',
  verb: 'Resume the node',
  danger: false,
}, () => command('resume', [], node).then(() => `${node} is no longer draining.`), refusalsAt(node), refresh);

/** @type {(node: Schema<'ClusterNode'>, refresh: Refresh) => void} */
const dismiss = ({node}, refresh) => confirmChange({
  title: `Dismiss ${node}?`,
  text: 'It is no longer listed or counted as lost. Its jobs, history and usage stay out of the cluster’s lists and sums, which no longer warn of that. Nothing on the node is changed, and it is listed again if it comes back.',
  verb: 'Dismiss the node',
}, () => command('dismissnode', [node]).then(() => `${node} was dismissed.`), refusalsAt(node, `${node} has come back, or was dismissed already.`), refresh);

/** @type {(node: Schema<'ClusterNode'>, refresh: Refresh) => Content} */
export function nodeControls(node, refresh) {
  const target = node.node;
  if (node.state === 'lost') return h('span', {key: 'lost'}, control({label: 'Dismiss', target}, () => dismiss(node, refresh)));
  const disabled = node.state === 'silent';
  return h('span',
    control({label: 'Set tokens', target, disabled}, () => setTokens(node, refresh)),
    control({label: node.draining ? 'Resume' : 'Drain', target, disabled}, () => (node.draining ? resume : drain)(node, refresh)));
}

/** @param {Schema<'Holder'> | Schema<'QueueEntry'>} request */
const jobName = request => `${request.name || 'the job'} of ${client(request)}`;

/** @param {Schema<'Holder'> | Schema<'QueueEntry'>} request */
const sessionName = request => `the ${request.kind === 'allocation' ? 'allocation' : 'session'} of ${client(request)}`;

/** @param {Schema<'Holder'>} holder */
const tokensGo = ({tokens, allocation}) => allocation ? 'Its token goes back to its allocation.' : `This frees ${plural(tokens, 'token')}.`;

/** @type {(holder: Schema<'Holder'>, job: string, refresh: Refresh) => void} */
const interrupt = (holder, job, refresh) => confirmChange({
  title: `Interrupt ${jobName(holder)}?`,
  text: [
    `Job ${job} on ${holder.node} stops with the best solution that it has found so far. `,
    holder.kind === 'batch' ? tokensGo(holder) : 'This frees no token: the session stays open, and may solve again. To free its token, end the session.',
  ],
  verb: 'Interrupt the job',
}, async () => {
  const {result} = await command('interrupt', [job], holder.node);
  return result.interrupted === false ? 'The job had already ended.' : `Interrupted ${jobName(holder)} on ${holder.node}.`;
}, refusalsAt(holder.node, 'The job has already ended.'), refresh);

/** @type {(request: Schema<'Holder'> | Schema<'QueueEntry'>, outcome: string, refresh: Refresh) => void} */
function endSession(request, outcome, refresh) {
  const isAllocation = request.kind === 'allocation';
  confirmChange({
    title: `End ${sessionName(request)}?`,
    text: `${isAllocation ? 'Allocation' : 'Session'} ${request.session} on ${request.node} ${outcome}`,
    verb: isAllocation ? 'End the allocation' : 'End the session',
  }, async () => {
    const {result} = await command('endsession', [request.session]);
    // An allocation may have a part on a node that could not be asked.
    return `Ended ${sessionName(request)} on ${request.node}.${isAllocation ? unreached(result) : ''}`;
  }, refusalsAt(request.node, `It has already ended, or ${request.node} does not answer.`), refresh);
}

/** @param {Record<string, unknown>} result Of a command that ends sessions on every node. */
export const unreached = ({missing}) => Array.isArray(missing) && missing.length > 0 ? ' Not every node answered, so some sessions may remain.' : '';

/** @param {Schema<'Holder'>} holder */
const endOf = holder => holder.kind === 'allocation'
  ? 'ends, with its parts on other nodes and the sessions that use them. This frees all its tokens. The command that it was made for keeps running.'
  : `ends, and a running solve stops with its best solution. ${tokensGo(holder)} The client is told who ended it, and may open a new session.`;

/** @type {(holder: Schema<'Holder'>, refresh: Refresh) => Content} */
export function holderControls(holder, refresh) {
  const {job, kind, node, old: disabled} = holder;
  // The keys keep the focus from passing to a button that does something else.
  return [
    job && h('span', {key: 'job'}, control({label: 'Interrupt', target: `${jobName(holder)} on ${node}`, danger: true, disabled}, () => interrupt(holder, job, refresh))),
    kind !== 'batch' && h('span', control({label: kind === 'allocation' ? 'End allocation' : 'End session', target: `${sessionName(holder)} on ${node}`, danger: true, disabled},
      () => endSession(holder, endOf(holder), refresh))),
  ];
}

/** @type {(waiter: Schema<'QueueEntry'>, job: string, refresh: Refresh) => void} */
const cancel = (waiter, job, refresh) => confirmChange({
  title: `Cancel ${jobName(waiter)}?`,
  text: `Job ${job} at ${waiter.node} leaves the queue, or stops if it has started by now. It can be run again from its page.`,
  verb: 'Cancel the job',
  cancel: 'Keep it',
}, () => post(`jobs/${encodeURIComponent(job)}/cancel`).then(() => `Cancelled ${jobName(waiter)}.`), refusalsAt(waiter.node, 'The job has been deleted.'), refresh);

/** @type {(waiter: Schema<'QueueEntry'>, refresh: Refresh) => Content} */
export function waiterControls(waiter, refresh) {
  const {job, kind, node} = waiter;
  return kind === 'batch' && job
    ? control({label: 'Cancel', target: `${jobName(waiter)} at ${node}`, danger: true}, () => cancel(waiter, job, refresh))
    : control({label: kind === 'allocation' ? 'End allocation' : 'End session', target: `${sessionName(waiter)} at ${node}`, danger: true},
      () => endSession(waiter, 'leaves the queue, or ends if it has started by now. The client is told who ended it, and may ask again.', refresh));
}
