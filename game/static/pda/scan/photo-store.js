// Photos that wait for signal. They are too large for localStorage.
import { playerId } from "../state.js";

/**
 * @template Result
 * @param {(store: IDBObjectStore) => IDBRequest<Result>} use
 * @returns {Promise<Result>} once it is on the disk
 */
function inStore(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("photos");
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("photos", "readwrite");
      const request = use(transaction.objectStore("photos"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @param {string} id @param {string} jpeg in base64 */
export const storePhoto = (id, jpeg) => inStore((store) => store.put(jpeg, [playerId, id]));

/** @param {string} id @returns {Promise<string | undefined>} */
export const storedPhoto = (id) => inStore((store) => store.get([playerId, id]));

/** @param {string} id */
export const forgetPhoto = (id) => inStore((store) => store.delete([playerId, id]));
