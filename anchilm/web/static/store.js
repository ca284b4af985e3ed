// The open document, kept in IndexedDB so that a reload loses nothing. A book outgrows localStorage.
const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("anchilm", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("rows");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function transact(mode, work) {
  const transaction = (await database).transaction("rows", mode);
  const request = work(transaction.objectStore("rows"));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

// Keys are [document, row], so that two tabs with two documents never write over each other.
const rowsOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

// A new tab opens the latest document, so tabs can share one. Each holds a lock on its own, and a
// document is deleted only when no tab does. Where there are no locks, nothing is deleted.
let held;

export async function hold(id) {
  const earlier = held;
  let resolve;
  const promise = new Promise((done) => (resolve = done));
  const released = navigator.locks?.request(`${id}`, { mode: "shared" }, () => promise);
  held = { id, release: () => (resolve(), released) };
  if (!earlier) return;
  await earlier.release();
  const forget = () => transact("readwrite", (store) => store.delete(rowsOf(earlier.id)));
  await navigator.locks?.request(`${earlier.id}`, { ifAvailable: true }, (lock) => lock && forget());
}

export function load(id) {
  hold(id);
  return transact("readonly", (store) => store.getAll(rowsOf(id)));
}

export const save = (id, rows) =>
  transact("readwrite", (store) => rows.forEach((row) => store.put(row, [id, row.index])));
