import {account, get} from './api.js';
import {oldMark, parentBanner} from './cluster.js';
import {nodeControls} from './controls.js';
import {fill, h} from './dom.js';
import {filterButtons, live, searchField} from './live.js';
import {badge, bar, card, empty, notice, table} from './view.js';
import {count, folded, moment, percent, plural, sentence} from './words.js';

/** @typedef {Schema<'ClusterNode'>} ClusterNode */

const STRAINED_SHARE = 0.9;
const MAX_INDENTS = 6;

/** @type {Record<ClusterNode['state'], [string, Tone]>} The worst come first. */
const STATES = {
  lost: ['Lost', 'bad'],
  silent: ['No answer', 'warn'],
  lowMemory: ['Low on memory', 'warn'],
  draining: ['Draining', 'warn'],
  full: ['Full', 'busy'],
  ready: ['Ready', 'good'],
  noTokens: ['No tokens', ''],
};

/** @type {Record<string, (node: ClusterNode) => boolean>} */
const FILTERS = {
  'All': () => true,
  'Troubled': node => ['bad', 'warn'].includes(STATES[node.state][1]),
  'In use': node => node.state !== 'lost' && node.tokens.used > 0,
};

/** @param {ClusterNode} node */
const stateBadge = node => badge(...STATES[node.state]);

/**
 * Each node with its depth, and followed by those below it. Siblings go by address, so that rows keep their places.
 * @type {(nodes: ClusterNode[]) => Map<ClusterNode, number>}
 */
function depths(nodes) {
  const sorted = [...nodes].sort((a, b) => Number(b.own) - Number(a.own) || a.node.localeCompare(b.node, 'en', {numeric: true}));
  const ordered = new Map();
  /** @type {(node: ClusterNode, depth: number) => void} */
  function visit(node, depth) {
    if (ordered.has(node)) return;
    ordered.set(node, depth);
    sorted.filter(child => child.parent === node.node).forEach(child => visit(child, depth + 1));
  }
  // A lost node may outlast its parent's entry.
  sorted.forEach(node => visit(node, node.own ? 0 : 1));
  return ordered;
}

/** @type {(node: ClusterNode, depth: number, namesParent: boolean) => Content} */
function place(node, depth, namesParent) {
  const element = h(`div.place.${depth ? 'below' : ''}`, node.node, node.own && [' ', badge('This node', 'busy')], namesParent && node.parent && h('small.muted', `under ${node.parent}`));
  element.style.setProperty('--depth', String(Math.min(depth, MAX_INDENTS)));
  return element;
}

/** @param {ClusterNode} node */
function tokens({tokens: {used, total}, old, state}) {
  if (state === 'lost') return null;
  return h('div.meter', h('span', `${count(used)} / ${count(total)}`, old && [' ', oldMark()]), bar(used / total, used > total || old ? 'warn' : ''));
}

/** @type {(node: ClusterNode, part: 'cpu' | 'memory') => Content} */
function strain({load, old, state}, part) {
  if (!load || state === 'lost') return null;
  return h(`div.meter.${old ? 'muted' : ''}`, h('span', percent(load[part])), bar(load[part], load[part] > STRAINED_SHARE ? 'warn' : ''));
}

/** @type {(refresh: () => unknown) => Column<ClusterNode>[]} */
const controlColumns = refresh => account?.administrator ? [['Manage', node => nodeControls(node, refresh), 'actions']] : [];

/** @type {(nodes: ClusterNode[], refresh: () => unknown) => Content} */
function outOfTouch(nodes, refresh) {
  const absent = [...nodes.filter(node => node.state === 'lost'), ...nodes.filter(node => node.state === 'silent')];
  /** @type {Column<ClusterNode>[]} */
  const dismissal = account?.administrator ? [['Manage', node => node.lost && nodeControls(node, refresh), 'actions']] : [];
  return absent.length > 0 && h('section.card.trouble', {key: 'trouble'}, h('h2', 'Out of touch'), table([
    ['Node', node => node.node, 'name'],
    ['State', stateBadge],
    ['Since', node => moment(node.lost?.since ?? node.heard)],
    ['Why', node => node.lost ? sentence(node.lost.reason) : 'It is still linked, but has stopped answering. Its figures are as last heard.', 'wraps'],
    ...dismissal,
  ], absent, node => node.node));
}

/** @param {Schema<'Cluster'>} cluster */
function summary({nodes, tokens: {used, total, free}}) {
  const states = Object.entries(STATES).map(([state, [label, tone]]) => {
    const those = nodes.filter(node => node.state === state).length;
    return those > 0 && badge(`${label}: ${count(those)}`, tone);
  });
  return h('div.summary.row', h('span', `${plural(nodes.length, 'node')}, with ${count(used)} of ${plural(total, 'token')} in use and ${count(free)} free`), states);
}

/** @param {Schema<'Provision'>} provision */
function allocations({maxNodes, allocations, outage, failure, pauseSeconds}) {
  return card(`Slurm allocations: ${allocations.length} of at most ${maxNodes}`, h('div.stack',
    outage && notice('bad', `Slurm does not answer, so these are as last seen: ${outage}`),
    failure && notice('warn', `Last failure: ${failure}${pauseSeconds ? `\nNothing is submitted for ${pauseSeconds} s.` : ''}`),
    allocations.length ? table([
      ['Job', each => each.id],
      ['State', each => badge(each.state, each.address ? 'good' : '')],
      ['Reason', each => each.reason, 'wraps'],
      ['Node', each => each.address, 'name'],
    ], allocations, each => each.id) : empty('None now. Nodes are submitted while requests wait.')));
}

/** @type {(signal: AbortSignal) => Page} */
export function nodesPage(signal) {
  const refresh = () => list.refresh();
  const search = searchField({label: 'Search address, engine or group'}, refresh, signal);
  const shown = filterButtons({label: 'Nodes to show', name: 'show', options: Object.keys(FILTERS)}, refresh);
  const above = h('div.stack');
  const below = h('div.stack', {id: 'allocations'});

  /** @param {ClusterNode[]} all */
  function tree(all) {
    const depth = depths(all);
    const nodes = [...depth.keys()].filter(node => FILTERS[shown.value](node)
      && folded([node.node, node.name, ...node.engines, ...node.groups].join('\n')).includes(folded(search.value.trim())));
    const whole = nodes.length === all.length;
    return nodes.length === 0 ? empty('No node matches.') : table([
      // An indent tells the parent only while the rows above are there.
      ['Node', node => place(node, whole ? depth.get(node) ?? 0 : 0, !whole || (depth.get(node) ?? 0) > MAX_INDENTS), 'name'],
      ['State', stateBadge],
      ['Tokens', tokens],
      ['Waiting', node => node.state !== 'lost' && node.waiting > 0 && count(node.waiting), 'number'],
      ['CPU', node => strain(node, 'cpu')],
      ['Memory', node => strain(node, 'memory')],
      ['Engines and groups', node => [...node.engines, ...node.groups.map(group => `group ${group}`)].join(', '), 'wraps.muted'],
      ...controlColumns(refresh),
    ], nodes, node => node.node);
  }

  const list = live(async () => {
    const cluster = await get('cluster');
    fill(above, parentBanner(cluster), summary(cluster), outOfTouch(cluster.nodes, refresh));
    fill(below, cluster.provision && allocations(cluster.provision));
    return tree(cluster.nodes);
  }, signal);
  return {title: 'Nodes', content: [h('h1', 'Nodes'), above, h('div.row.spread', shown, search), h('section.card.tree', list), below]};
}
