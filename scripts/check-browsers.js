// Holds the phones' scripts to the oldest browsers, by MDN's data. It asks TypeScript what each name is,
// so it sees methods too. A newer feature passes behind `?.`, or in a file that tests it with `typeof`.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import ts from "typescript";

const OLDEST = { safari_ios: 15, chrome_android: 90 };
const GM_ONLY = /\/static\/(console|files|rehearsal)\/|\/(console|admin-[\w-]+|area-editor)\.js$/;
// Reached only through something that is tested for first.
const GUARDED =
  /^(Push\w+|Notification\w*|WakeLock\w*|UserActivation|PermissionStatus|HTMLDialogElement)\b|pushManager|showNotification/;
const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

function lacking(feature) {
  return Object.keys(OLDEST).filter((browser) => {
    const support = feature?.__compat?.support[browser];
    const suits = (one) =>
      !one.flags && !one.prefix && parseFloat(String(one.version_added).replace("≤", "")) <= OLDEST[browser];
    return support && ![support].flat().some(suits);
  });
}

function featureOf(node, checker) {
  const symbol = checker.getSymbolAtLocation(node);
  const declaration = symbol?.declarations?.find((one) =>
    /typescript\/lib\//.test(one.getSourceFile().fileName),
  );
  if (!declaration) return [];
  const name = node.text;
  const holder = declaration.parent.name ?? declaration.parent.parent?.name;
  if (!holder) return [name, data.api[name] ?? data.api.Window[name] ?? data.javascript.builtins[name]];
  // A mixin's member is listed under the interfaces that have it.
  const owners = [holder.text.replace(/^Readonly|Constructor$/, "")];
  const addWithBases = (type) => {
    owners.push(type.symbol?.name);
    type.getBaseTypes()?.forEach(addWithBases);
  };
  if (ts.isPropertyAccessExpression(node.parent))
    addWithBases(checker.getTypeAtLocation(node.parent.expression).getNonNullableType());
  for (const owner of owners) {
    const members = data.api[owner] ?? data.javascript.builtins[owner];
    const feature = members?.[name] ?? members?.[`${name}_static`];
    if (feature) return [`${owner}.${name}`, feature];
  }
  return [];
}

function check(file, checker) {
  const visit = (node) => {
    const [name, feature] = ts.isIdentifier(node) ? featureOf(node, checker) : [];
    const browsers = lacking(feature);
    if (browsers.length && !GUARDED.test(name)) {
      const isTested = new RegExp(`typeof [^;\\n]*\\b${node.text}\\b`).test(file.text);
      const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
      if (!file.text.startsWith("?.", node.end) && !isTested) {
        console.error(`${file.fileName}:${line}: ${name} is too new for ${browsers.join(" and ")}`);
        process.exitCode = 1;
      }
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
}

for (const folder of [".", "game/static/pda/worker"]) {
  const config = JSON.parse(readFileSync(`${folder}/tsconfig.json`, "utf8"));
  const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, ts.sys.resolvePath(folder));
  const program = ts.createProgram(fileNames, options);
  for (const name of fileNames.filter((one) => one.endsWith(".js") && !GM_ONLY.test(one)))
    check(program.getSourceFile(name), program.getTypeChecker());
}
