declare module "vitest" {
  interface TestFunction<Fixtures> {
    <Context = never>(name: string, run?: (context: Context & Fixtures) => unknown, options?: unknown): void;
    extend<More>(fixtures: unknown): TestFunction<More & Fixtures>;
    only: this;
    skip: this;
    concurrent: this;
  }
  const test: TestFunction<never>, it: TestFunction<never>;
  function beforeEach<Context>(run: (context: Context) => unknown, timeout?: number): void;
  export { beforeEach as afterEach };
  type Mocked<T> = T;
}

declare module "@testing-library/react" {
  interface RenderHookResult<T> {
    result: { current: T };
  }
  function renderHook<T>(render: (props: unknown) => T, options?: unknown): RenderHookResult<T>;
}
