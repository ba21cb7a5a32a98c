// Svelte's runes need no import.
declare const $effect: Host, $props: Host;
declare function $state<T>(first?: T): T;
declare function $bindable<T>(first?: T): T;
declare const $derived: { <T>(value: T): T; by<T>(f: () => T): T };

declare module "svelte/store" {
  interface Readable<T> {
    "<stored>": T;
    subscribe(f: (value: T) => void): () => void;
    update(f: (value: T) => T): void;
  }
  type Writable<T> = Readable<T>;
  function writable<T>(first?: T, start?: unknown): Readable<T>;
  function readable<T>(first?: T, start?: unknown): Readable<T>;
}
