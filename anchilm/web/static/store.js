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

export const load = (id) => transact("readonly", (store) => store.getAll(rowsOf(id)));

export const forget = (id) => transact("readwrite", (store) => store.delete(rowsOf(id)));

export const save = (id, rows) =>
  transact("readwrite", (store) => rows.forEach((row) => store.put(row, [id, row.index])));
