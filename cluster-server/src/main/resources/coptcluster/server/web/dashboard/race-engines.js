// The engines of a race, as boxes to tick. The server takes them as one number.
import {h} from './dom.js';
import {engineTitle} from './engine-chooser.js';

export const RACE = 'Race';
export const RACE_ENGINES = 'RaceEngines';

/** What each engine adds to RaceEngines. */
const BITS = {copt: 1, highs: 2, scip: 4};

/** @param {string} name A parameter's, in any letter case. */
export const isAboutRacing = name => [RACE, RACE_ENGINES].some(own => own.toLowerCase() === name.toLowerCase());

/**
 * @param {string[]} engines The cluster's, as in highs:1.12.0.
 * @param {number} sum
 * @param {(sum: number) => unknown} onChange
 */
export function raceEngineBoxes(engines, sum, onChange) {
  const offered = Object.entries(BITS).filter(([solver, bit]) => sum & bit || engines.some(engine => engine.startsWith(`${solver}:`)));
  return (offered.length > 1 || sum > 0) && h('div.row.race-engines', {role: 'group', ariaLabel: 'Engines that may race'},
    h('small.muted', 'Engines that may race:'),
    offered.map(([solver, bit]) => h('label', {key: solver},
      h('input', {type: 'checkbox', value: solver, checked: Boolean(sum & bit), onchange: () => onChange(sum ^ bit)}),
      engineTitle(solver))),
    sum === 0 && h('small.muted', 'With none ticked, all racers use the job’s engine.'));
}
