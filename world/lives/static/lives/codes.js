// Wound codes and receipts, which must work with no signal. The twin of world/lives/rules.py.
import { isLinked, recall, remember, request, sinceReset, state, update } from "../pda/toolkit.js";

const ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const [CODE_LENGTH, RECEIPT_LENGTH] = [8, 5];

/** The wound's number for which this page has fetched codes. @type {string | null} */
let fetchedFor = null;

/** @param {string} typed */
export const tidy = (typed) => typed.replace(/[\s-]/g, "").toUpperCase();

/** @param {string} text */
function checkCharacter(text) {
  const total = [...text].reduce((sum, one, index) => sum + (index + 2) * ALPHABET.indexOf(one), 0);
  return ALPHABET[(ALPHABET.length - (total % ALPHABET.length)) % ALPHABET.length];
}

/** @param {string} text */
const checksOut = (text) =>
  [...text].every((one) => ALPHABET.includes(one)) && text.endsWith(checkCharacter(text.slice(0, -1)));
/** @param {string} code */
export const isWoundCode = (code) => code.length === CODE_LENGTH && checksOut(code);
/** @param {string} receipt @param {string} code */
export const isReceiptFor = (receipt, code) => receipt.length === RECEIPT_LENGTH && checksOut(code + receipt);

/** @returns {{codes: {number: number, code: string, qr: string}[], medicKey: string} | null} */
export const keptCodes = () => recall(sinceReset("wound codes"));

/** Null on plain HTTP, where the browser has no hash function, and no PDA works without signal. @param {string} code */
export async function receiptFor(code) {
  const key = keptCodes()?.medicKey;
  if (!key || !crypto.subtle) return null;
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(`${key} ${code}`));
  const text = [...new Uint8Array(digest, 0, RECEIPT_LENGTH - 1)]
    .map((byte) => ALPHABET[byte % ALPHABET.length])
    .join("");
  return text + checkCharacter(code + text);
}

export async function fetchCodes() {
  const wanted = sinceReset(String(state.player?.wounds ?? 0));
  if (!state.player || !state.game?.wounds || !isLinked() || fetchedFor === wanted) return;
  fetchedFor = wanted;
  const answer = await request("life/wound-codes");
  if (!answer.ok) return void (fetchedFor = null);
  remember(sinceReset("wound codes"), answer.body);
  update({ woundCodesFor: wanted });
}
