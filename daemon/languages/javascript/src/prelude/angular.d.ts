declare module "@angular/core" {
  class InjectionToken<T> {
    constructor(description: string, options?: unknown);
    "<provided>": T;
  }
  // A class counts as a function that returns an instance.
  type ProviderToken<T> = InjectionToken<T> | (() => T);
  function inject<T>(token: ProviderToken<T>, options?: unknown): T;
  interface Injector {
    get<T>(token: ProviderToken<T>, ...options: unknown[]): T;
  }

  interface Signal<T> {
    (): T;
    set(value: T): void;
    update(f: (value: T) => T): void;
    asReadonly(): this;
  }
  type WritableSignal<T> = Signal<T>;
  function signal<T>(first: T, options?: unknown): Signal<T>;
  function computed<T>(f: () => T, options?: unknown): Signal<T>;
  const input: { <T>(first?: T, options?: unknown): Signal<T>; required<T>(options?: unknown): Signal<T> };
  export { input as model };
}

declare module "@angular/core/testing" {
  import { ProviderToken } from "@angular/core";
  interface ComponentFixture<T> {
    componentInstance: T;
  }
  class TestBed {
    static inject<T>(token: ProviderToken<T>, ...options: unknown[]): T;
    static createComponent<T>(component: () => T): ComponentFixture<T>;
  }
}
