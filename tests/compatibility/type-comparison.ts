import {
  type Checker,
  ModifierFlags,
  type Signature,
  SymbolFlags,
  type Type,
  TypeFlags,
  type Symbol as TypeSymbol,
} from "typescript/sync";

/** Whether a program receives a value from us or gives it to us. What it receives may narrow; what it gives may widen. */
type Flow = "received" | "given";

const reverse = (flow: Flow): Flow => (flow === "received" ? "given" : "received");

/**
 * Compares a released type with today's, member by member, and leaves the rest to the compiler's assignability.
 * Assignability alone would pass a method's narrowed parameter and a removed option, and fail every class that has
 * private members and every result that gained a case.
 */
export class TypeComparison {
  readonly #checker: Checker;
  readonly #successors: Map<Type, Type>;
  readonly #isDocumented: (name: string) => boolean;
  readonly #results = new Map<string, string[]>();
  readonly #flows = new Map<Type, Set<Flow>>();

  /** `successors` gives today's type for each released one that a program can only have got from us. */
  constructor(checker: Checker, successors: Map<Type, Type>, isDocumented: (name: string) => boolean) {
    this.#isDocumented = isDocumented;
    this.#checker = checker;
    this.#successors = successors;
  }

  /** The ways in which the comparisons so far saw a released type travel. If they never met it, it could go either. */
  flowsOf(type: Type): Flow[] {
    return [...(this.#flows.get(type) ?? (["received", "given"] as const))];
  }

  /** A sentence for each difference that would stop a program from compiling. */
  compare(before: Type, after: Type, flow: Flow, path: string): string[] {
    if (after.isErrorType()) return [`${path} has a type that cannot be resolved`];
    if (before === after) return [];
    this.#flows.set(before, (this.#flows.get(before) ?? new Set<Flow>()).add(flow));
    if (before.isUnionType() || after.isUnionType()) return this.#unions(before, after, flow, path);

    const successor = flow === "given" && this.#successors.get(before);
    if (successor) return this.#whole(successor, after, flow, path);
    if (this.#checker.isArrayLikeType(before) && this.#checker.isArrayLikeType(after)) {
      return this.#arrays(before, after, flow, path);
    }
    if (isOurShape(before) && isOurShape(after)) return this.#shapes(before, after, flow, path);
    if (before.isTypeReference() && after.isTypeReference() && before.getSymbol() === after.getSymbol()) {
      const now = this.#checker.getTypeArguments(after);
      return this.#checker.getTypeArguments(before).flatMap((type, at) => this.compare(type, now[at], flow, path));
    }
    return this.#whole(before, after, flow, path);
  }

  #whole(before: Type, after: Type, flow: Flow, path: string): string[] {
    const [source, target] = flow === "given" ? [before, after] : [after, before];
    if (target.flags & TypeFlags.Void || this.#checker.isTypeAssignableTo(source, target)) return [];
    // Each declaration has a `T` of its own, which the compiler relates to no other.
    if (isGeneric(before) && this.#print(before) === this.#print(after)) return [];
    return [this.#changed(before, after, path)];
  }

  #unions(before: Type, after: Type, flow: Flow, path: string): string[] {
    const [old, now] = [before, after].map((type) => (type.isUnionType() ? type.getTypes() : [type]));
    const closest = (pairs: [Type, Type][]) => {
      const results = pairs.map(([was, is]) => ({
        alike: kindOf(was) === "object" && kindOf(is) === "object",
        problems: this.compare(was, is, flow, path),
      }));
      if (results.some(({ problems }) => problems.length === 0)) return [];
      const alike = results.filter((result) => result.alike).map(({ problems }) => problems);
      return alike.sort((a, b) => a.length - b.length)[0] ?? [this.#changed(before, after, path)];
    };
    const stillThere = (was: Type) => closest(now.map((is) => [was, is]));
    if (flow === "given") return old.flatMap(stillThere);

    // A choice between named values, or between shapes, may gain a case but not lose one.
    const isCase = (type: Type) => kindOf(type) && old.filter((other) => kindOf(other) === kindOf(type)).length > 1;
    return [
      ...old.filter(isCase).flatMap(stillThere),
      ...now.filter((is) => !isCase(is)).flatMap((is) => closest(old.map((was) => [was, is]))),
    ];
  }

  #arrays(before: Type, after: Type, flow: Flow, path: string): string[] {
    const [source, target] = flow === "given" ? [before, after] : [after, before];
    if (target.getProperty("push") && !source.getProperty("push")) return [this.#changed(before, after, path)];
    return this.#once(before, after, flow, () =>
      this.compare(before.getNumberIndexType(), after.getNumberIndexType(), flow, `${path}[]`),
    );
  }

  #shapes(before: Type, after: Type, flow: Flow, reachedAt: string): string[] {
    return this.#once(before, after, flow, () => {
      const path = (nameOf(before) === nameOf(after) && nameOf(before)) || reachedAt;
      return [
        ...this.#members(before, after, flow, path),
        ...this.#overloads(before.getCallSignatures(), after.getCallSignatures(), flow, path),
        ...this.#overloads(before.getConstructSignatures(), after.getConstructSignatures(), flow, `new ${path}`),
      ];
    });
  }

  /** A type that contains itself is taken to match while it is being compared. */
  #once(before: Type, after: Type, flow: Flow, compare: () => string[]): string[] {
    const key = `${before.id} ${after.id} ${flow}`;
    if (!this.#results.has(key)) {
      this.#results.set(key, []);
      this.#results.set(key, compare());
    }
    return this.#results.get(key);
  }

  #members(before: Type, after: Type, flow: Flow, path: string): string[] {
    const [old, now] = [before, after].map(publicMembersOf);
    const problems = [...old].flatMap(([name, was]) => {
      if (!this.#isDocumented(name)) return [];
      const is = now.get(name);
      if (!is) return [`${path}.${name} is gone`];
      if (flow === "received" && !isOptional(was) && isOptional(is)) return [`${path}.${name} is now optional`];
      return this.compare(
        this.#checker.getTypeOfSymbol(was),
        this.#checker.getTypeOfSymbol(is),
        flow,
        `${path}.${name}`,
      );
    });
    for (const [name, is] of flow === "given" ? now : []) {
      const wasRequired = old.has(name) && !isOptional(old.get(name));
      if (!wasRequired && !isOptional(is)) problems.push(`${path}.${name} is now required`);
    }
    const [anyKey, anyKeyNow] = [before.getStringIndexType(), after.getStringIndexType()];
    if (anyKey && !anyKeyNow) problems.push(`${path} no longer takes any key`);
    if (anyKey && anyKeyNow) problems.push(...this.compare(anyKey, anyKeyNow, flow, `${path}[key]`));
    return problems;
  }

  #overloads(before: readonly Signature[], after: readonly Signature[], flow: Flow, path: string): string[] {
    return before.filter(isPublic).flatMap((was) => {
      const attempts = after.filter(isPublic).map((is) => this.#signatures(was, is, flow, path));
      if (attempts.length === 0) return [`${path} can no longer be called`];
      // If none fits, the overload with the fewest problems need not be the one that was meant.
      return attempts.some((problems) => problems.length === 0) ? [] : attempts.flat();
    });
  }

  #signatures(before: Signature, after: Signature, flow: Flow, path: string): string[] {
    const checker = this.#checker;
    const problems = before.getParameters().flatMap((_, at) => {
      const parameter = `${path}(argument ${at + 1})`;
      if (at >= after.getParameters().length && !after.hasRestParameter) return [`${parameter} is gone`];
      const [was, is] = [before, after].map((signature) => checker.getParameterType(signature, at));
      return this.compare(was, is, reverse(flow), parameter);
    });
    if (flow === "received" && this.#required(after) > this.#required(before)) {
      problems.push(`${path} requires more arguments`);
    }
    for (const [at, is] of after.getTypeParameters().entries()) {
      const [was, now] = [before.getTypeParameters()[at], is].map(
        (parameter) => (parameter && checker.getConstraintOfTypeParameter(parameter)) ?? checker.getUnknownType(),
      );
      problems.push(...this.compare(was, now, reverse(flow), `${path}<type ${at + 1}>`));
    }
    return [...problems, ...this.compare(before.getReturnType(), after.getReturnType(), flow, `${path}()`)];
  }

  #required(signature: Signature): number {
    const parameters = signature.getParameters().map(({ valueDeclaration }) => valueDeclaration.resolve());
    return parameters.filter(({ questionToken, dotDotDotToken }) => !questionToken && !dotDotDotToken).length;
  }

  #changed(before: Type, after: Type, path: string): string {
    const spelled = (type: Type) => (type.isUnionType() ? type.getTypes() : [type]).map((each) => this.#print(each));
    return `${path} was ${spelled(before).join(" | ")} and is ${spelled(after).join(" | ")}`;
  }

  #print(type: Type): string {
    return this.#checker.typeToString(type);
  }
}

/** An object or function that we declare. Both versions share the language's and Node's own, such as `Promise`. */
function isOurShape(type: Type): boolean {
  if (type.isIntersectionType()) return type.getTypes().every((part) => part.isObjectType());
  if (!type.isObjectType()) return false;
  const symbol = type.getSymbol();
  const isNamed = symbol && symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface);
  return !isNamed || !symbol.declarations.some(({ path }) => /\/(node_modules|libs)\//.test(path));
}

function isGeneric(type: Type): boolean {
  return type.isTypeParameter() || (type.isIntersectionType() && type.getTypes().some(isGeneric));
}

function kindOf(type: Type): "literal" | "object" | undefined {
  if (type.isStringLiteralType()) return "literal";
  return type.isObjectType() || isOurShape(type) ? "object" : undefined;
}

function nameOf(type: Type): string | undefined {
  return type.isClassOrInterface() ? type.getSymbol().name : undefined;
}

function publicMembersOf(type: Type): Map<string, TypeSymbol> {
  const members = type.getProperties().filter(({ name, valueDeclaration: declaration }) => {
    return !name.includes("#") && isPublic({ declaration });
  });
  return new Map(members.map((member) => [member.name, member]));
}

function isPublic({ declaration }: Pick<Signature, "declaration">): boolean {
  return !(declaration?.resolve().modifierFlags & ModifierFlags.NonPublicAccessibilityModifier);
}

function isOptional(member: TypeSymbol): boolean {
  return Boolean(member.flags & SymbolFlags.Optional);
}
