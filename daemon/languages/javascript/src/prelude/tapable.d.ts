declare module "tapable" {
  interface Positions {
    0: unknown;
    1: unknown;
    2: unknown;
    3: unknown;
  }
  type Listener<Args extends Positions> = (a: Args["0"], b: Args["1"], c: Args["2"], d: Args["3"]) => unknown;
  class Hook<Args, Result> {
    constructor(names?: unknown, name?: string);
    tap(options: unknown, listener: Listener<Args>): void;
    tapAsync(options: unknown, listener: Listener<Args>): void;
    tapPromise(options: unknown, listener: Listener<Args>): void;
    call(...args: unknown[]): Result;
  }
  export { Hook as SyncHook, Hook as SyncBailHook, Hook as SyncWaterfallHook, Hook as SyncLoopHook };
  export { Hook as AsyncSeriesHook, Hook as AsyncSeriesBailHook, Hook as AsyncSeriesWaterfallHook };
  export { Hook as AsyncParallelHook, Hook as AsyncParallelBailHook };
  class HookMap<Each> {
    constructor(make: (key: unknown) => Each, name?: string);
    for(key: unknown): Each;
    get(key: unknown): Each;
  }
}
