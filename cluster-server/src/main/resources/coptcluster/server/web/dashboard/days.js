// Days of the browser's time zone, written as in 2026-01-31.

/** @param {Date} date */
export const dayOf = date => new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())).toISOString().slice(0, 10);

/** @type {(day: string, daysLater?: number) => Date} */
export function startOf(day, daysLater = 0) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date;
}

/** @param {string} text A date field also reports years such as 0020 while one is typed. */
export const isDay = text => /^[12]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(startOf(text).getTime());

/** @param {string} day */
export const shortDay = day => startOf(day).toLocaleDateString([], {month: 'short', day: 'numeric'});
