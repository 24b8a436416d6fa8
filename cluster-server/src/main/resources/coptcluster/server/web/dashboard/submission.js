// Sends one job for each model and each set of parameters, so that sending again never makes a job twice.
import {ApiError, post, randomHex} from './api.js';
import {upload} from './upload.js';
import {plural} from './words.js';

/**
 * @typedef {object} Model A file on this machine, or the model that a job has kept.
 * @property {string} name
 * @property {string} identity differs once the file has been saved again
 * @property {Blob} [file]
 * @property {{name: string, size: number}[]} [pieces] the files that it is joined from
 * @property {string} [job]
 */

/** @typedef {{action: 'solve' | 'tune', models: Model[], points: Record<string, number>[], engine: string, sweep: string}} Plan */

/** @type {Map<string, string>} The keys of jobs whose answer has not come. They outlast a dialog that is closed meanwhile. */
const unanswered = new Map();

/** @type {(plan: Plan, model: Model, point: Record<string, number>) => string} */
const identityOf = (plan, model, point) => JSON.stringify([model.identity, plan.action, plan.engine, plan.sweep, Object.entries(point).sort()]);

/** @type {(models: Model[]) => Model} Several files as the one upload of a tuning run. */
export const joined = models => models.length === 1 ? models[0] : {
  name: plural(models.length, 'model'),
  identity: JSON.stringify(models.map(model => model.identity)),
  file: new Blob(models.flatMap(model => model.file ?? [])),
  pieces: models.map(({name, file}) => ({name, size: file?.size ?? 0})),
};

/** The jobs of one dialog. It remembers those that have arrived, so that a second attempt goes on where the first failed. */
export class Submission {
  /** @type {Map<string, string>} Each job's id, by the job's identity. */
  #arrived = new Map();

  /** @type {Map<string, string>} A job that has each file, by the file's identity. */
  #keepers = new Map();

  /** @type {Model | undefined} The model that is being sent, or at which the last attempt failed. */
  current;

  /** @param {Plan} plan */
  arrived(plan) {
    return plan.models.flatMap(model => plan.points.flatMap(point => this.#arrived.get(identityOf(plan, model, point)) ?? []));
  }

  /**
   * @param {Plan} plan
   * @param {(jobs: number) => unknown} onProgress counts the part of a file that has been sent as part of a job
   * @param {AbortSignal} signal
   */
  async send(plan, onProgress, signal) {
    let sent = 0;
    for (const model of plan.models) {
      this.current = model;
      for (const point of plan.points) {
        signal.throwIfAborted();
        const identity = identityOf(plan, model, point);
        if (!this.#arrived.has(identity)) {
          const key = unanswered.get(identity) ?? randomHex(16);
          unanswered.set(identity, key);
          const query = {action: plan.action, engine: plan.engine, sweep: plan.sweep, key, set: Object.entries(point).map(pair => pair.join('='))};
          this.#arrived.set(identity, await this.#sendOne(model, query, share => onProgress(sent + share), signal));
          unanswered.delete(identity);
        }
        onProgress(++sent);
      }
    }
  }

  /** @type {(model: Model, query: import('./api.js').Query, onProgress: (share: number) => unknown, signal: AbortSignal) => Promise<string>} */
  async #sendOne(model, query, onProgress, signal) {
    const keeper = model.job ?? this.#keepers.get(model.identity);
    if (keeper) {
      try {
        return (await post(`jobs/${encodeURIComponent(keeper)}/copy`, query)).job;
      } catch (error) {
        // If the job that had the file has been deleted, the file is sent again.
        if (!(model.file && error instanceof ApiError && error.code === 'NOT_FOUND')) throw error;
      }
    }
    const files = model.pieces ? {name: model.pieces.map(piece => piece.name), size: model.pieces.map(piece => piece.size)} : {name: model.name};
    const {job} = await upload(/** @type {Blob} */ (model.file), {...files, ...query}, onProgress, signal);
    this.#keepers.set(model.identity, job);
    return job;
  }
}

/**
 * Why a model did not become a job, and what to do about it. The API's own advice is meant for scripts.
 * @param {ApiError} error
 * @param {string} model its name
 */
export function refusalText(error, model) {
  if (error.unreachable) return `No answer came about ${model}, so its job may or may not have arrived. Try again: no job will be made twice.`;
  if (error.status === 413) {
    const [limit] = /[\d,]+ MB/.exec(error.message) ?? [];
    return `This server takes no model as large as ${model}${limit ? `: its limit is ${limit}` : ''}. Compress the file, for example as .gz, or ask the administrator.`;
  }
  switch (error.code) {
    case 'QUEUE_FULL': return 'The queue takes no more of your jobs at present. Try again when some have run.';
    case 'STORAGE': return `The server has no room for ${model}. Delete jobs that you no longer need, or ask the administrator.`;
    case 'ENGINE_UNAVAILABLE': return 'No node can run this engine at present. Choose another.';
    case 'NOT_FOUND': return `The server no longer has ${model}, because its job was deleted. Choose the file to send it again.`;
    case 'UNREACHABLE': return `The node that keeps ${model} does not answer. Try again later, or choose the file to send it again.`;
    case 'SHUTTING_DOWN': return 'The server is shutting down. Try again when it is back.';
    default: return `The server did not accept ${model}: ${error.message.split(/; |\n/)[0].replace(/\.$/, '')}.`;
  }
}
