// Talking to the server, and keeping the address worth sharing.

import { byId } from "./dom.js";

export const SILENT = "The server does not answer. Is 'farsight serve' still running?";
const ALERT_MILLISECONDS = 6000;
const ADDRESS_MILLISECONDS = 150;
let alertTimer = 0;
let addressTimer = 0;
let address = new URL(location.href);

/**
 * Returns an address with the fields that are not empty.
 * @param {string} path
 * @param {Fields} fields
 */
export function link(path, fields) {
  const query = encode(fields).toString();
  return query ? `${path}?${query}` : path;
}

/** @param {Fields} fields */
function encode(fields) {
  return new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== "").map(([name, value]) => [name, String(value)]));
}

/** Changes fields of the address. It waits a little, since browsers ration such changes. @param {Fields} fields */
export function remember(fields) {
  address = new URL(link(address.pathname, { ...Object.fromEntries(address.searchParams), ...fields }), address);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, ADDRESS_MILLISECONDS);
}

/** Makes the next change of the address a new entry of the history, so that Back undoes it. */
export function checkpoint() {
  writeAddress();
  history.pushState(null, "", address);
}

/** @param {(fields: Record<string, string>) => void} restore gets the address that Back or Forward has come to */
export function onReturn(restore) {
  addEventListener("popstate", () => {
    addressTimer = 0;
    address = new URL(location.href);
    restore(Object.fromEntries(address.searchParams));
  });
}

function writeAddress() {
  if (addressTimer) history.replaceState(null, "", address);
  addressTimer = 0;
}

// A click may lead away, and Back is to find the view as it was left.
addEventListener("click", writeAddress, { capture: true });

/**
 * @param {string} path
 * @param {Fields} fields
 * @param {AbortSignal} [signal]
 */
async function request(path, fields, signal) {
  const response = await fetch(`/api/${path}`, { method: "POST", body: encode(fields), signal }).catch((error) => {
    throw signal?.aborted ? error : new Error(SILENT);
  });
  if (response.ok) return response;
  throw new Error(response.headers.get("Content-Type") === "application/json" ? (await response.json()).error : await response.text());
}

/**
 * @template T
 * @param {string} path
 * @param {Fields} fields
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function ask(path, fields, signal) {
  return (await request(path, fields, signal)).json();
}

/**
 * Yields the engine's lines as they come.
 * @param {Fields} fields
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<EngineLine>}
 */
export async function* analysis(fields, signal) {
  const reader = (await request("analysis", fields, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      yield JSON.parse(line);
    }
  }
}

/** Puts a failure in words. A TypeError is how a browser tells of a connection that broke. @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error && !(error instanceof TypeError) ? error.message : SILENT;
}

/** Shows an error for a while, unless it only says that a request was called off. @param {unknown} error */
export function complain(error) {
  if (!(error instanceof Error) || error.name === "AbortError") return;
  const alert = byId("alert");
  alert.textContent = messageOf(error);
  alert.hidden = false;
  clearTimeout(alertTimer);
  alertTimer = setTimeout(() => (alert.hidden = true), ALERT_MILLISECONDS);
}

/** Work of which only the newest matters. It stops when the reader leaves the page. */
export class Latest {
  #controller = new AbortController();

  constructor() {
    addEventListener("pagehide", () => this.stop());
  }

  stop() {
    this.#controller.abort();
  }

  /** Stops the work before, and returns the signal for the next. */
  start() {
    this.stop();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}
