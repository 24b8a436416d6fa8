// The part of the dialog that holds the parameters, and the engine's list to choose more from.
import {fill, h} from './dom.js';
import {defaultText, fieldText, isShare, rangeText, readValues, valueText} from './parameter-values.js';
import {RACE, RACE_ENGINES, raceEngineBoxes} from './race-engines.js';
import {notice} from './view.js';

/** @typedef {Schema<'EngineParameter'>} Parameter */

/** Every engine has these, and most jobs want one of them. */
const ALWAYS_SHOWN = {solve: ['TimeLimit', 'RelGap', RACE], tune: ['TuneTimeLimit', 'TuneTokens', 'RelGap']};
const ADVICE = {
  solve: 'An empty field keeps the default. Several values, as in 60; 600, make a job for each.',
  tune: 'An empty field keeps the default. The search does not change a parameter that you set.',
};
const MAX_VALUES_REPEATED = 12;

/** @type {(name: string, values: number[], text: string) => Content} How a field was understood, where that is not plain from its text. */
function echo(name, values, text) {
  const shown = values.slice(0, MAX_VALUES_REPEATED).map(value => valueText(name, value)).join('; ');
  if (values.length > 1) return `${values.length} values: ${shown}${values.length > MAX_VALUES_REPEATED ? '; …' : ''}`;
  return values.length === 1 && shown !== text.trim() && `Read as ${shown}`;
}

/**
 * @param {'solve' | 'tune'} action
 * @param {Record<string, number>} initial
 * @param {() => unknown} onChange
 */
export function parameterFields(action, initial, onChange) {
  const alwaysShown = ALWAYS_SHOWN[action];
  /** @type {Map<string, string>} What has been typed for each parameter that has a field. */
  const texts = new Map(alwaysShown.map(name => [name, '']));
  /** @type {Parameter[]} Empty while the engine cannot be asked. */
  let offered = [];
  /** @type {string[]} */
  let engines = [];
  // Half-typed numbers are not complained of, so problems show from the first attempt to send.
  let demanded = false;
  const rows = h('div.parameters');
  const choices = h('div.choices');
  const search = h('input', {type: 'search', placeholder: 'Search names and meanings', ariaLabel: 'Search parameters', autocapitalize: 'none', oninput: drawChoices});
  const summary = h('summary', 'Add a parameter');
  const more = h('details', summary, h('div.stack', search, choices));
  search.onkeydown = event => {
    if (event.key !== 'Enter') return;
    // The key chooses the first match here, and must not submit the job.
    event.preventDefault();
    if (search.value.trim()) choices.querySelector('button')?.click();
  };

  /** @type {(one: string, other: string) => boolean} */
  const same = (one, other) => one.toLowerCase() === other.toLowerCase();
  /** @param {string} name */
  const spelling = name => [...texts.keys()].find(shown => same(shown, name)) ?? name;
  /** @param {string} name */
  const described = name => offered.find(parameter => same(parameter.name, name));
  /** @param {string} name */
  const inputOf = name => [...rows.querySelectorAll('input')].find(input => input.name === name);

  /** @type {(name: string) => import('./parameter-values.js').Reading} */
  function read(name) {
    const text = texts.get(name) ?? '';
    const lacking = offered.length > 0 && !described(name) && text.trim();
    if (lacking) return {values: [], problem: `This engine has no ${name}. Remove it, or choose another engine.`};
    const reading = readValues(text, name, described(name));
    return action === 'tune' && reading.values.length > 1 ? {values: [], problem: 'A tuning run takes one value for each parameter.'} : reading;
  }

  const races = () => read(RACE).values.some(racers => racers > 1);
  /** The names that count. The engines of a race are asked for only if there is one. */
  const names = () => [...texts.keys()].filter(name => !same(name, RACE_ENGINES) || races());

  /** @type {(name: string, text: string | null) => void} Null takes the field away. */
  function set(name, text) {
    if (text === null) texts.delete(name);
    else texts.set(name, text);
    draw();
    onChange();
  }

  /** @type {(name: string, text: string) => void} */
  function enter(name, text) {
    set(name, text);
    Object.assign(inputOf(name) ?? {}, {value: text});
    inputOf(name)?.focus();
  }

  /** @type {(field: [string, string], index: number) => HTMLElement} */
  function row([name, text], index) {
    const parameter = described(name);
    const {values, problem, doubt} = read(name);
    const id = `parameter-${index}`;
    const remove = () => {
      summary.focus();
      set(name, null);
    };
    return h('div.parameter', {key: name},
      h('label', {htmlFor: id}, name),
      h('input', {
        id,
        name,
        value: text,
        placeholder: parameter ? defaultText(parameter) : '',
        title: parameter ? `Takes ${rangeText(parameter)}` : '',
        autocomplete: 'off',
        spellcheck: false,
        ariaInvalid: String(demanded && Boolean(problem)),
        'aria-describedby': `${id}-help`,
        oninput: () => set(name, inputOf(name)?.value ?? ''),
      }),
      !alwaysShown.includes(name) && h('button.quiet', {type: 'button', ariaLabel: `Remove ${name}`, onclick: remove}, 'Remove'),
      h('div.help', {id: `${id}-help`},
        h('small.muted', parameter?.meaning ?? (isShare(name) && 'A share, such as 0.01 or 1%')),
        h('small.echo', echo(name, values, text)),
        (demanded || (offered.length > 0 && !parameter)) && problem && notice('bad', problem),
        name === RACE && races() && raceEngineBoxes(engines, Number(texts.get(spelling(RACE_ENGINES)) ?? 0), sum => set(spelling(RACE_ENGINES), sum ? String(sum) : null)),
        demanded && doubt && notice('warn', [doubt.question, h('span.row',
          h('button', {type: 'button', onclick: () => enter(name, doubt.asPercent)}, `Use ${doubt.asPercent}`),
          h('button', {type: 'button', onclick: () => enter(name, doubt.asTyped)}, `Keep ${doubt.asTyped}`))])));
  }

  /** @param {{name: string, meaning: string}} parameter */
  const choice = ({name, meaning}) => h('button', {
    key: name,
    type: 'button',
    onclick() {
      more.open = false;
      search.value = '';
      drawChoices();
      enter(spelling(name), texts.get(spelling(name)) ?? '');
    },
  }, h('strong', name), h('small.muted', meaning));

  function drawChoices() {
    const typed = search.value.trim();
    const words = typed.toLowerCase().split(/\s+/);
    /** @param {Parameter} parameter */
    const rank = ({name}) => same(name, words.join('')) ? 0 : name.toLowerCase().includes(words.join('')) ? 1 : 2;
    const found = offered.filter(({name, meaning}) => !same(name, RACE_ENGINES) && words.every(word => `${name} ${meaning}`.toLowerCase().includes(word))).sort((one, other) => rank(one) - rank(other));
    if (offered.length > 0) fill(choices, found.length ? found.map(choice) : h('p.muted', 'This engine has no such parameter.'));
    else fill(choices, /^\w+$/.test(typed) ? choice({name: typed, meaning: 'Not checked until the job is sent or starts'}) : h('p.muted', 'The engine’s list is not at hand. Type a parameter’s whole name.'));
  }

  const draw = () => fill(rows, [...texts].filter(([name]) => !same(name, RACE_ENGINES)).map(row));
  for (const [name, value] of Object.entries(initial)) texts.set(spelling(name), fieldText(name, value));
  draw();
  drawChoices();
  return {
    element: h('fieldset', h('legend', 'Parameters'), h('small.muted', ADVICE[action]), rows, more),

    /** @type {(parameters: Parameter[], clusterEngines: string[]) => void} */
    offer(parameters, clusterEngines) {
      offered = parameters;
      engines = clusterEngines;
      draw();
      drawChoices();
      onChange();
    },

    /** @type {() => [string, number[]][]} The values of each parameter that has any. */
    axes: () => names().filter(name => read(name).values.length > 0).map(name => [described(name)?.name ?? name, read(name).values]),

    /** Whether all can be sent. If not, shows why, and moves the focus there. */
    check() {
      demanded = true;
      draw();
      const faulty = names().find(name => read(name).problem || read(name).doubt);
      if (faulty) {
        inputOf(faulty)?.focus();
        rows.querySelector('.notice')?.scrollIntoView({block: 'nearest'});
      }
      return !faulty;
    },
  };
}
