// A tag's code: ten characters, and one that checks them.

const ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const LENGTH = 10;

/** @param {string} typed @returns {string | null} the code as it is printed, unless there is a slip in it */
export function checkedCode(typed) {
  const code = typed.toUpperCase().replace(/[\s\u2010-\u2015-]/g, "");
  const values = [...code].map((character) => ALPHABET.indexOf(character));
  if (values.length !== LENGTH + 1 || values.includes(-1)) return null;
  const sum = values.slice(0, LENGTH).reduce((total, value, index) => total + (index + 1) * value, 0);
  if (sum % ALPHABET.length !== values[LENGTH]) return null;
  return [code.slice(0, 4), code.slice(4, 8), code.slice(8)].join("-");
}
