// What the overview, the nodes and the queue all say about the one view of the cluster.
import {h} from './dom.js';
import {badge, jobLink, notice} from './view.js';
import {fileName, moment, plural} from './words.js';

const MAX_NODES_NAMED = 3;

/** @param {Schema<'ClusterNode'>[]} nodes */
function named(nodes) {
  const rest = nodes.length - MAX_NODES_NAMED;
  return nodes.slice(0, MAX_NODES_NAMED).map(node => node.node).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** @param {Schema<'Cluster'>} cluster */
export function parentBanner({parent}) {
  if (!parent) return null;
  return parent.linked
    ? h('p.notice.busy', `This is only part of the cluster: this node and those below it. Its parent is ${parent.node}. The root’s dashboard shows everything.`)
    : notice('bad', `This node is cut off from its parent, ${parent.node}, since ${moment(parent.since)}${parent.reason ? `: ${parent.reason}` : ''}.\nIt keeps trying to link. Until then it works with its own tokens and those below it.`);
}

/**
 * Says what is wrong with the cluster, or missing from it.
 * @param {Schema<'Cluster'>} cluster
 */
export function banners(cluster) {
  const lost = cluster.nodes.filter(node => node.state === 'lost');
  const silent = cluster.nodes.filter(node => node.state === 'silent');
  const link = () => h('a', {href: '#/nodes'}, 'See the nodes');
  return [
    parentBanner(cluster),
    lost.length > 0 && notice('bad', [`${plural(lost.length, 'node is', 'nodes are')} lost: ${named(lost)}. `, link()]),
    silent.length > 0 && notice('warn', [`${plural(silent.length, 'node does', 'nodes do')} not answer: ${named(silent)}. What is shown from there is as last heard. `, link()]),
  ];
}

/** @param {{user: string, machine: string}} request */
export const client = ({user, machine}) => `${user}@${machine}`;

export const oldMark = () => badge('Old', 'warn');

/**
 * What a holder or a waiter is, with a link if it has a page.
 * @param {Pick<Schema<'Holder'>, 'kind' | 'job' | 'name'>} request
 */
export function work({kind, job, name}) {
  const what = {batch: 'Batch job', interactive: 'Interactive session', allocation: 'Allocation'}[kind];
  const title = kind === 'batch' && job ? jobLink(job, fileName(name ?? '') || job, name ?? job) : name;
  return title ? [title, h('small.muted', what)] : what;
}
