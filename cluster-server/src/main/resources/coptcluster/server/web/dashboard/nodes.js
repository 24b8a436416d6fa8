import {account, command, get} from './api.js';
import {attempt} from './dialogs.js';
import {fill, h} from './dom.js';
import {live} from './live.js';
import {badge, bar, card, empty, form, notice, table} from './view.js';
import {percent} from './words.js';

const load = (label, share, text, tone) => h('div.load', h('span.muted', label), bar(share, tone), h('span', text));
const strain = (label, share) => load(label, share, percent(share), share > 0.9 ? 'warn' : '');

function state(node) {
  if (node.error) return badge('No answer', 'bad');
  if (node.paused.length) return badge(node.paused.includes('draining') ? 'Draining' : 'Low on memory', 'warn');
  return node.availableTokens ? badge('Ready', 'good') : badge(node.totalTokens ? 'Full' : 'No tokens', node.totalTokens ? 'busy' : '');
}

function nodeCard(node, own) {
  const used = node.totalTokens - node.availableTokens;
  return h(`section.card.node.${own ? 'own' : ''}`,
    h('div.row', h('h2.grow', node.node), state(node)),
    node.error ? notice('bad', node.error) : [
      load('Tokens', used / node.totalTokens, `${used} / ${node.totalTokens}`),
      strain('CPU', node.load.cpu),
      strain('Memory', node.load.memory),
      h('div.row', own && badge('This node', 'busy'), node.engines.map(engine => badge(engine)), node.groups.map(group => badge(`group ${group}`))),
    ]);
}

function tree(nodes, ownAddress) {
  const branch = node => {
    const children = nodes.filter(child => child.parent === node.node);
    return h('li', nodeCard(node, node.node === ownAddress), children.length > 0 && h('ul', children.map(branch)));
  };
  return h('div.scroll', h('ul.tree', nodes.filter(node => !node.parent).map(branch)));
}

function allocations({maxNodes, allocations, outage, failure, pauseSeconds}) {
  return card(`Slurm allocations: ${allocations.length} of at most ${maxNodes}`, h('div.stack',
    outage ? notice('bad', `Slurm does not answer, so these are as last seen: ${outage}`) : null,
    failure ? notice('warn', `Last failure: ${failure}${pauseSeconds ? `\nNothing is submitted for ${pauseSeconds} s.` : ''}`) : null,
    allocations.length ? table([
      ['Job', each => each.id],
      ['State', each => badge(each.state, each.address ? 'good' : '')],
      ['Reason', each => each.reason || null],
      ['Node', each => each.address || null],
    ], allocations) : empty('None now. Nodes are submitted while requests wait.')));
}

const cluster = ({nodes}, ownAddress) => [tree(nodes, ownAddress), nodes.filter(node => node.provision).map(node => allocations(node.provision))];

export function nodesPage(signal) {
  let own;
  const drawing = live(async () => cluster(await get('nodes'), own?.node), signal);
  const run = (success, name, ...words) => attempt(command(name, words).then(drawing.refresh), success);
  const tokens = h('input', {type: 'number', min: 0, required: true, ariaLabel: 'Number of tokens'});
  const drain = h('button', {type: 'button', onclick: () => own?.draining ? run('The node admits sessions again.', 'resume') : run('The node is draining.', 'drain')}, 'Drain');
  const controls = form(() => run(`The node has ${tokens.value} tokens.`, 'settoken', tokens.value),
    h('div.row', h('p.muted.grow', 'Running jobs go on, and a change lasts until the node restarts.'), tokens, h('button', 'Set tokens'), drain));
  function status(now) {
    const first = !own;
    if (now.tokens.total !== own?.tokens.total) tokens.value = now.tokens.total;
    own = now;
    fill(drain, now.draining ? 'Resume' : 'Drain');
    if (first) drawing.refresh();
  }
  return {title: 'Nodes', content: [h('h1', 'Nodes'), drawing, account.administrator && card('Manage this node', controls)], on: {status}};
}
