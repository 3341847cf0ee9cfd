"""Linked modules must do what they do when a browser loads them one by one."""

from game.pda.linking import link

SOURCES = {
    "core/count.js": """
        export let count = 0;
        export const log = [];
        const name = "top";
        export function step(by = 1) { count += by; return { count, name }; }
        export function shadows({ name, more: [first, ...rest] = [1, 2], count: held = 5 }) {
          for (const step of rest) { const log = step; first += log; }
          try { throw name; } catch (count) { name = `${count} /* kept */  ${`${held}`}`; }
          const twice = function again(left) { return left ? again(left - 1) + 2 : 0; };
          return [name, first - -1, first + +"1", twice(2), 4 / /a b/.source.length, 1 .toFixed(1)];
        }
        export function outer() { { const location = 1; } return typeof location; }
        export function early() {
          let one = 1, two = 2
          one
          ++two
          if (two === 3) return
          one
          return "too late"
        }
        log.push("count");
    """,
    "core/kit.js": 'export { count, log, step as advance } from "./count.js";',
    "main.js": """
        import { early, log, outer, shadows } from "./core/count.js";
        const name = "main";
        log.push(name, shadows({ name }), outer(), String(early()));
        export const later = () => import("./late/one.js");
    """,
    "parts/wanted.js": """
        import { advance, count, log } from "../core/kit.js";
        export let unset, [name, { size = 3 }] = ["wanted", {}];
        class Box { held = name; static of() { return new Box(); } }
        log.push(Box.of().held, advance(size), count, String(unset));
    """,
    "parts/broken.js": 'throw new Error("broken");',
    "late/shared.js": 'import { log } from "../core/kit.js"; log.push("shared"); export const name = "s";',
    "late/one.js": 'import { name as its } from "./shared.js"; export const name = `one ${its}`;',
    "late/two.js": """
        import "./shared.js";
        import { name } from "../parts/wanted.js";
        import { advance, count } from "../core/kit.js";
        advance();
        export const seen = [name, count];
    """,
}
PLAY = """async (root) => {
  const { later } = await import(root + "main.js");
  const run = async (name) => (self.BUNDLED ? BUNDLED[name]() : import(root + name));
  const kit = await import(root + "core/kit.js");
  kit.log.push(await run("parts/broken.js").catch((error) => error.message));
  await run("parts/wanted.js");
  kit.log.push((await later()).name, (await import(root + "late/two.js")).seen, kit.count);
  return [kit.log, Object.keys(kit), Object.keys(await import(root + "parts/wanted.js"))];
}"""


def test_linked_modules_behave_as_their_sources(chromium, server):
    linked = link(SOURCES.__getitem__, "main.js", ["parts/wanted.js", "parts/broken.js"], ["late/two.js"])
    page = chromium.page()
    page.goto(f"{server.url}/healthz")
    results = []
    for folder, files in (("plain", SOURCES), ("linked", linked)):
        for name, code in files.items():
            page.route(
                f"**/{folder}/{name}",
                lambda route, _request, code=code: route.fulfill(body=code, content_type="text/javascript"),
            )
        results.append(page.evaluate(PLAY, f"/{folder}/"))
    assert results[0] == results[1]
    assert results[1][0][-4:] == ["shared", "one s", ["wanted", 4], 4]
    assert "shadows" not in linked["main.js"] and "push" not in linked["core/count.js"]
