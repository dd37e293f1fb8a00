// Reaches Node's own modules, in a way that bundlers for the web leave alone.

interface Host {
  process?: { versions?: { node?: string }; getBuiltinModule?(name: string): unknown };
}

/** Whether the host has Node's modules. */
export function isNode(): boolean {
  return (globalThis as Host).process?.versions?.node !== undefined;
}

/** Loads one of them. */
export async function builtIn<Module>(name: string): Promise<Module> {
  const module: unknown =
    (globalThis as Host).process?.getBuiltinModule?.(name) ??
    (await import(/* webpackIgnore: true */ /* @vite-ignore */ name));
  return module as Module;
}
