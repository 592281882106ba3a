// What the reader has solved, kept in the browser. A miss makes an exercise due at
// once, and each clean answer in a row puts it further off.

const KEY = "drills";
const DAY_MILLISECONDS = 24 * 60 * 60 * 1000;
const DAYS_OFF = [0, 1, 3, 7, 21, 60];

/** @typedef {{streak: number, due: number}} Card */

/** It is read each time, since another tab may have written. @returns {Record<string, Card | undefined>} */
export function readProgress() {
  return JSON.parse(localStorage.getItem(KEY) ?? "{}");
}

/**
 * @param {string} key
 * @param {boolean} isClean whether it was solved at the first try, without help
 */
export function record(key, isClean) {
  const all = readProgress();
  const { streak: before, due } = all[key] ?? { streak: 0, due: 0 };
  if (isClean && due > Date.now()) return; // practice ahead of time proves little
  const streak = isClean ? Math.min(before + 1, DAYS_OFF.length - 1) : 0;
  localStorage.setItem(KEY, JSON.stringify({ ...all, [key]: { streak, due: Date.now() + DAYS_OFF[streak] * DAY_MILLISECONDS } }));
}

/**
 * Notes whether the present try at an exercise has had a miss or help. That outlasts leaving the page and coming back.
 * @param {string} key
 * @param {boolean} isSo
 */
export function spoil(key, isSo) {
  if (isSo) sessionStorage.setItem(`spoilt ${key}`, "true");
  else sessionStorage.removeItem(`spoilt ${key}`);
}

/** @param {string} key */
export function isSpoilt(key) {
  return sessionStorage.getItem(`spoilt ${key}`) !== null;
}

/** @param {string[]} keys */
export function forget(keys) {
  for (const key of keys) spoil(key, false);
  localStorage.setItem(KEY, JSON.stringify(Object.fromEntries(Object.entries(readProgress()).filter(([key]) => !keys.includes(key)))));
}

/** @param {Card | undefined} card */
export function stateOf(card) {
  if (!card) return "new";
  if (card.streak === 0) return "missed";
  return card.due > Date.now() ? "solved" : "due";
}
