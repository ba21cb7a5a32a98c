// The standard types that calls chain through. Only what carries a type, or is often polyfilled, is spelled out.
// A quoted name in angle brackets is what a piece of syntax reads: a loop, a subscript or `await`.
//
// The other files of this folder summarise libraries. They say how a project's own types pass through, and are no copy of
// the real declarations. In them a type literal has just its members, while an interface may have more.

interface Iterable<T> {
  "<element>": T;
}
interface Iterator<T> extends Iterable<T> {
  next(): { value: T };
  map<U>(f: (value: T) => U): Iterator<U>;
  filter(f: (value: T) => unknown): Iterator<T>;
  forEach(f: (value: T) => void): void;
  toArray(): T[];
}
type Generator<T> = Iterator<T>;
type IterableIterator<T> = Iterator<T>;
type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>;
type AsyncIterableIterator<T> = Iterator<T>;
type AsyncGenerator<T> = Iterator<T>;
type ArrayLike<T> = Iterable<T> & { "<index>": T };

declare class Array<T> implements Iterable<T> {
  constructor(...items: unknown[]);
  static from<A>(items: Iterable<A>): A[];
  static from<A, U>(items: Iterable<A>, f: (value: A, index: number) => U): U[];
  static of<A>(...items: A[]): A[];
  "<index>": T;
  length: number;
  [Symbol.iterator](): Iterator<T>;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  concat(...items: unknown[]): T[];
  slice(start?: number, end?: number): T[];
  splice(start: number, count?: number, ...items: T[]): T[];
  fill(value: T): T[];
  reverse(): T[];
  toReversed(): T[];
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  join(separator?: string): string;
  forEach(f: (value: T, index: number, all: T[]) => void): void;
  some(f: (value: T, index: number, all: T[]) => unknown): boolean;
  every(f: (value: T, index: number, all: T[]) => unknown): boolean;
  findIndex(f: (value: T, index: number, all: T[]) => unknown): number;
  findLastIndex(f: (value: T, index: number, all: T[]) => unknown): number;
  filter<S = T>(f: (value: T, index: number, all: T[]) => value is S): S[];
  find<S = T>(f: (value: T, index: number, all: T[]) => value is S): S;
  findLast<S = T>(f: (value: T, index: number, all: T[]) => value is S): S;
  map<U>(f: (value: T, index: number, all: T[]) => U): U[];
  flatMap<U>(f: (value: T, index: number, all: T[]) => U | U[]): U[];
  reduce(f: (sum: T, value: T, index: number) => T): T;
  reduce<U>(f: (sum: U, value: T, index: number) => U, first: U): U;
  reduceRight(f: (sum: T, value: T, index: number) => T): T;
  reduceRight<U>(f: (sum: U, value: T, index: number) => U, first: U): U;
  keys(): Iterator<number>;
  flat(depth?: number): (T["<element>"] | T)[];
  includes(value: T, from?: number): boolean;
  indexOf(value: T, from?: number): number;
  lastIndexOf(value: T, from?: number): number;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}
type ReadonlyArray<T> = T[];
type Tuple<T> = T[];

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  [Symbol.iterator](): Iterator<T>;
  add(value: T): this;
  forEach(f: (value: T) => void): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
  entries(): Iterator<[T, T]>;
}
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  [Symbol.iterator](): Iterator<[K, V]>;
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(f: (value: V, key: K) => void): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakSet<T> extends Set<T> {}
declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

declare class Promise<T> {
  constructor(run: (resolve: (value: T) => void, reject: (reason?: unknown) => void) => void);
  static resolve<A>(value?: A | Promise<A>): Promise<A>;
  static reject(reason?: unknown): Promise<never>;
  static all<A, B>(values: [A | Promise<A>, B | Promise<B>]): Promise<[A, B]>;
  static all<A, B, C>(values: [A | Promise<A>, B | Promise<B>, C | Promise<C>]): Promise<[A, B, C]>;
  static all<A>(values: Iterable<A | Promise<A>>): Promise<A[]>;
  static race<A>(values: Iterable<A | Promise<A>>): Promise<A>;
  "<awaited>": T;
  then<U>(f?: (value: T) => U | Promise<U>, failed?: (reason: unknown) => unknown): Promise<U>;
  catch(failed: (reason: unknown) => unknown): Promise<T>;
  finally(f: () => void): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

declare class String {
  length: number;
  "<element>": string;
  "<index>": string;
  charAt(index: number): string;
  concat(...parts: string[]): string;
  padEnd(length: number, filler?: string): string;
  padStart(length: number, filler?: string): string;
  repeat(count: number): string;
  replace(pattern: unknown, replacement: unknown): string;
  replaceAll(pattern: unknown, replacement: unknown): string;
  slice(start?: number, end?: number): string;
  split(separator: unknown, limit?: number): string[];
  substring(start: number, end?: number): string;
  toLowerCase(): string;
  toUpperCase(): string;
  trim(): string;
  startsWith(text: string, from?: number): boolean;
  endsWith(text: string, end?: number): boolean;
  includes(text: string, from?: number): boolean;
  match(pattern: unknown): string[];
}
declare class Number {}
declare class Boolean {}
declare class RegExp {
  exec(text: string): string[];
}
declare class Date {}
declare class Error {
  constructor(message?: string, options?: unknown);
}
declare class Function {
  "<call>"(...args: unknown[]): unknown;
  bind(receiver: unknown, ...args: unknown[]): this;
}
declare class Proxy {
  constructor(target: unknown, handler: unknown);
}
declare class Object {
  static assign<A, B>(target: A, source: B, ...more: unknown[]): A & B;
  static create<A>(prototype: A, properties?: unknown): A;
  static seal<A>(value: A): A;
  static keys(value: unknown): string[];
  static values<A>(value: Record<string, A>): A[];
  static entries<A>(value: Record<string, A>): [string, A][];
}
declare const JSON: { stringify(...args: unknown[]): string };

interface Record<K, V> {
  "<any>": V;
}
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type NoInfer<T> = T;
type Pick<T> = T;
type Omit<T> = T;
type Exclude<T> = T;
type Extract<T, U> = U & T;

// Names that hosts and test runners supply.
declare const globalThis: Host, global: Host, window: Host, self: Host, document: Host, navigator: Host, location: Host;
declare const history: Host, localStorage: Host, sessionStorage: Host, console: Host, process: Host, performance: Host;
declare const crypto: Host, require: Host, Buffer: Host, Math: Host, Reflect: Host, Symbol: Host, BigInt: Host, Intl: Host;
declare const setTimeout: Host, setInterval: Host, setImmediate: Host, clearTimeout: Host, clearInterval: Host;
declare const clearImmediate: Host, queueMicrotask: Host, requestAnimationFrame: Host, cancelAnimationFrame: Host;
declare const parseInt: Host, parseFloat: Host, isNaN: Host, isFinite: Host, eval: Host, fetch: Host, alert: Host;
declare const encodeURI: Host, encodeURIComponent: Host, decodeURI: Host, decodeURIComponent: Host, atob: Host, btoa: Host;
declare const structuredClone: Host, getComputedStyle: Host, TypeError: Host, RangeError: Host, SyntaxError: Host;
declare const URL: Host, URLSearchParams: Host, TextEncoder: Host, TextDecoder: Host, AbortController: Host, Event: Host;
declare const CustomEvent: Host, Request: Host, Response: Host, Headers: Host, FormData: Host, Blob: Host, WebSocket: Host;
declare const ArrayBuffer: Host, DataView: Host, Uint8Array: Host, Uint32Array: Host, Int32Array: Host, Float64Array: Host;
declare const describe: Host, it: Host, test: Host, expect: Host, beforeEach: Host, afterEach: Host, beforeAll: Host;
declare const afterAll: Host, before: Host, after: Host, jest: Host, vi: Host, cy: Host, Deno: Host, Bun: Host;
declare const wx: Host, uni: Host, Page: Host, Component: Host, App: Host, getApp: Host;
