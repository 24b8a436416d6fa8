// Puts the racers' courses on one axis of time. Nothing here touches the page.

/** @typedef {Schema<'Racer'>} Racer */

/**
 * A figure holds until the racer's next report. A curve ends with its racer, and a running one's reaches the latest time.
 * @type {(racer: Racer, figure: 'objective' | 'bound', times: number[]) => (number | null)[]}
 */
function curve({points, status}, figure, times) {
  const end = status === 'RUNNING' ? Infinity : points.at(-1)?.seconds ?? 0;
  let reached = -1;
  return times.map(time => {
    while (reached + 1 < points.length && points[reached + 1].seconds <= time) reached++;
    return reached < 0 || time > end ? null : points[reached][figure];
  });
}

/**
 * The times, and then each racer's objective and bound at those times.
 * @param {Racer[]} racers
 */
export function raceColumns(racers) {
  const times = [...new Set(racers.flatMap(racer => racer.points.map(point => point.seconds)))].sort((a, b) => a - b);
  return [times, ...racers.flatMap(racer => [curve(racer, 'objective', times), curve(racer, 'bound', times)])];
}
