import { csrfToken, h } from "../world/dom.js";
import { ask } from "../world/dialog.js";
import { slug } from "./store.js";

/**
 * Calls the GM's API. If that fails, the GM is told why and the answer is null.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(method, route, body) {
  let problem = gettext("The server does not answer. It may or may not have been done.");
  try {
    const response = await fetch(`/api/admin/${route}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken(), "X-Game": slug },
    });
    const answer = response.status === 204 ? {} : await response.json();
    if (response.ok) return answer;
    problem = Object.values(answer.error.fields ?? [answer.error.message])
      .flat()
      .join(" ");
  } catch {
    // The problem stands as first worded.
  }
  await ask({ title: gettext("That did not work"), content: [h("p", {}, problem)] });
  return null;
}
