// The part of the dialog that holds the engine.
import {ApiError, get} from './api.js';
import {fill, h} from './dom.js';
import {notice} from './view.js';

/** @type {Record<string, string | undefined>} */
const TITLES = {copt: 'COPT', highs: 'HiGHS', scip: 'SCIP'};

/** @param {string} engine as in highs or copt:8.0.4 */
export function engineTitle(engine) {
  const [solver, version] = engine.split(':');
  return [TITLES[solver] ?? solver, version].filter(Boolean).join(' ');
}

/**
 * A solver's bare name lets the job run on any node that has it, so versions are offered only where they differ.
 * @param {string[]} engines
 */
function choicesAmong(engines) {
  return [...new Set(engines.map(engine => engine.split(':')[0]))].flatMap(solver => {
    const versions = engines.filter(engine => engine.startsWith(`${solver}:`));
    return versions.length === 1 ? [[solver, engineTitle(versions[0])]] : [solver, ...versions].map(engine => [engine, engineTitle(engine)]);
  });
}

/**
 * @param {string} initial '' for the cluster's default
 * @param {(parameters: Schema<'EngineParameter'>[], engines: string[]) => unknown} onParameters gets no parameters while the engine cannot be asked
 */
export function engineChooser(initial, onParameters) {
  const select = h('select', {name: 'engine', onchange: () => asking = ask(select.value)});
  const problem = notice('warn');
  /** @type {Schema<'ParameterList'> | undefined} */
  let cluster;
  let round = 0;

  /** @param {string} chosen */
  function draw(chosen) {
    const choices = [['', `The cluster’s default${cluster ? `: ${engineTitle(cluster.defaultEngine)}` : ''}`], ...choicesAmong(cluster?.engines ?? [])];
    if (!choices.some(([engine]) => engine === chosen)) choices.push([chosen, engineTitle(chosen)]);
    fill(select, choices.map(([value, title]) => h('option', {key: value, value}, title)));
    select.value = chosen;
  }

  /** @param {string} engine */
  async function ask(engine) {
    const mine = ++round;
    const answer = await get('parameters', {engine}).catch(error => /** @type {ApiError} */ (error));
    // The others are still to be listed if the engine of an old job has gone.
    cluster = answer instanceof ApiError ? cluster ?? await get('parameters').catch(() => undefined) : answer;
    if (mine !== round) return;
    draw(engine);
    if (answer instanceof ApiError) fill(problem, answer.code === 'ENGINE_UNAVAILABLE' ? 'No node has this engine. Choose another.' : 'The engine’s parameters could not be loaded, so they are not checked here.');
    else fill(problem, !answer.engine && 'No node with this engine answers at present, so a job may have to wait.');
    onParameters(answer instanceof ApiError ? [] : answer.parameters, cluster?.engines ?? []);
  }

  draw(initial);
  let asking = ask(initial);
  return {
    element: h('div.chooser', h('label', 'Engine', select), problem),
    engine: () => select.value,
    /** Resolves when the chosen engine's parameters have been passed on. */
    settled: () => asking,
  };
}
