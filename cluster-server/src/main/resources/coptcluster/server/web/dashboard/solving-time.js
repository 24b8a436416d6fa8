// How long a job has been solving. A solver may report nothing for hours, so its last figure is not enough.
import {stopwatch, ticking} from './clock.js';
import {duration} from './words.js';

/** @type {number | undefined} How far the server's clock is ahead of this page's timer. */
let serverAheadMillis;

/** @type {Map<string, ReturnType<typeof stopwatch>>} Those of the running jobs that the present page has shown. */
const stopwatches = new Map();
addEventListener('hashchange', () => stopwatches.clear());

/** @param {{time: string}} status The browser's own clock may be wrong, so pages pass on each status event. */
export function noteServerTime({time}) {
  serverAheadMillis = Date.parse(time) - performance.now();
}

/** @param {Schema<'Job'>} job */
export function solvingTime({job, status, seconds, started, attempts = 0}) {
  if (status !== 'RUNNING') {
    stopwatches.delete(job);
    return duration(seconds);
  }
  // After a further attempt, the time since the start includes waiting.
  if (attempts <= 1 && started && serverAheadMillis !== undefined) return ticking((performance.now() + serverAheadMillis - Date.parse(started)) / 1000);
  if (seconds == null) return duration(seconds);
  const time = stopwatches.get(job) ?? stopwatch();
  stopwatches.set(job, time);
  return time(seconds, true);
}
