import { join } from "node:path";
import { createFileSystemLayer } from "typescript/fs";
import { API, type Checker, ModuleKind, ScriptTarget, SymbolFlags, type Type } from "typescript/sync";
import { documentedIn, entryPointsIn, promisedEntryPoints } from "./packages.ts";
import { checkout } from "./releases.mjs";
import { TypeComparison } from "./type-comparison.ts";

/**
 * A program gets these from us and at most hands them back, so they may gain required members. So may every class.
 * Any other type that a program can pass in, or implement, may gain only optional ones.
 */
const madeOnlyByUs = {
  "@bridge-harness/core": ["Asked", "Batch", "FeatureContext", "Limits", "RosterEntry", "Sent", "Waker"],
  "@bridge-harness/install": ["CheckContext", "SetupContext"],
  "@bridge-harness/testing": ["ModelRequest", "Sandbox", "ScriptedModel"],
  "@bridge-harness/testing/adapter": ["HostedAgent"],
};

/**
 * Why a program written against the release at `releaseRoot` would not compile against today's declarations.
 * `edits` holds files that the compiler reads in place of those on disk.
 */
export function brokenDeclarations(releaseRoot: string, edits: [path: string, text: string][] = []): string[] {
  const isDocumented = documentedIn(releaseRoot);
  const [promised, offered] = [promisedEntryPoints(releaseRoot), entryPointsIn(checkout)];
  const compiler = new API({ cwd: checkout });
  try {
    const { checker } = compile(compiler, [...promised, ...offered], edits);
    const gone: string[] = [];
    const pairs = [];
    for (const { name: entryPoint, types } of promised) {
      const counterpart = offered.find(({ name }) => name === entryPoint);
      const now = counterpart ? exportsOf(checker, counterpart.types) : new Map();
      for (const [name, before] of exportsOf(checker, types)) {
        const after = now.get(name);
        const lost = !after || (before.value && !after.value) || (before.type && !after.type);
        if (lost && isDocumented(name, entryPoint)) gone.push(`${entryPoint}: ${name} is gone`);
        if (!lost)
          pairs.push({ name, before, after, ours: before.isClass || madeOnlyByUs[entryPoint]?.includes(name) });
      }
    }

    const successors = new Map(pairs.filter(({ ours }) => ours).map(({ before, after }) => [before.type, after.type]));
    const comparison = new TypeComparison(checker, successors, isDocumented);
    // Values come first: they show which way each named type travels.
    const ofValues = pairs
      .filter(({ name, before }) => before.value && isDocumented(name))
      .flatMap(({ name, before, after }) => comparison.compare(before.value, after.value, "received", name));
    const ofTypes = pairs
      .filter(({ name, before }) => before.type && isDocumented(name))
      .flatMap(({ name, before: { type }, after }) =>
        comparison.flowsOf(type).flatMap((flow) => comparison.compare(type, after.type, flow, name)),
      );
    return [...new Set([...gone, ...ofValues, ...ofTypes])];
  } finally {
    compiler.close();
  }
}

function compile(compiler: API, entryPoints: { types: string }[], edits: [string, string][]) {
  const compilerOptions = {
    strict: true,
    target: ScriptTarget.ES2023,
    module: ModuleKind.NodeNext,
    types: ["node"],
    typeRoots: [join(checkout, "node_modules/@types")],
    // Until the version number changes, the compiler would take a released package and today's for one.
    deduplicatePackages: false,
  };
  const { operation } = compiler.createSnapshot({
    createPrograms: [{ rootFiles: entryPoints.map(({ types }) => types), compilerOptions }],
    fileSystem: createFileSystemLayer(edits),
  });
  return operation.createdPrograms[0].getProject();
}

/** A class is both a value and a type. */
function exportsOf(checker: Checker, file: string): Map<string, { value?: Type; type?: Type; isClass: boolean }> {
  const module = checker.getSymbolOfSourceFile(file);
  if (!module) throw new Error(`${file} is missing or is no module. Run \`pnpm build\`.`);
  return new Map(
    checker.getExportsOfModule(module).map((exported) => {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const value = symbol.flags & SymbolFlags.Value ? checker.getTypeOfSymbol(symbol) : undefined;
      const type = symbol.flags & SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : undefined;
      return [exported.name, { value, type, isClass: Boolean(symbol.flags & SymbolFlags.Class) }];
    }),
  );
}
