// The installed apps, read from the index that the server generates.

import { Declaration } from "./declaration.js";

/** By id, in launcher order. An app that could not be loaded has a `fault` in place of `screens`. */
export const apps = new Map();

export async function installApps() {
  const index = await (await fetch("/apps/index.json")).json();
  for (const app of await Promise.all(index.apps.map(load))) apps.set(app.id, app);
}

export function installed(id) {
  if (!apps.has(id)) throw new Error(`unknown app "${id}"; installed: ${[...apps.keys()].join(", ")}`);
  return apps.get(id);
}

async function load({ manifest, declaration, defaults, script, fault }) {
  const app = {
    ...manifest,
    declaration: new Declaration(manifest.id, declaration),
    defaults,
    script,
    fault,
  };
  if (fault) return app;
  try {
    return { ...app, screens: await import(script.url) };
  } catch (error) {
    return { ...app, fault: `${script.file}, or a file that it imports, failed to load: ${error}` };
  }
}
