declare module "zustand" {
  type SetState<State> = (next: State | ((last: State) => State), ...options: unknown[]) => void;
  // `Made` is the literal that the creator returns, whose functions are the ones that run.
  type StateCreator<State, Before, After, Slice = State, Made = never> =
    (set: SetState<State>, get: () => State, store: StoreApi<State>) => Slice & Made;
  interface StoreApi<State> {
    (): State;
    <Picked>(select: (state: State) => Picked, isEqual?: unknown): Picked;
    getState(): State;
    setState: SetState<State>;
    subscribe(listener: (state: State, last: State) => void): () => void;
  }
  type UseBoundStore<Store> = Store;

  function create<State>(): <Made>(creator: StateCreator<State, never, never, State, Made>) => StoreApi<State | Made>;
  function create<State, Made>(creator: StateCreator<State, never, never, State, Made>): StoreApi<State | Made>;
  export { create as createStore, create as default };
  function useStore<State>(store: StoreApi<State>): State;
  function useStore<State, Picked>(store: StoreApi<State>, select: (state: State) => Picked): Picked;
}
declare module "zustand/vanilla" {
  export * from "zustand";
}

declare module "zustand/middleware" {
  import { StateCreator } from "zustand";
  function persist<State, Stored, Made>(
    creator: StateCreator<State, never, never, State, Made>,
    options?: unknown,
  ): StateCreator<State, never, never, State, Made>;
  export { persist as devtools, persist as subscribeWithSelector };
}
declare module "zustand/middleware/immer" {
  export { persist as immer } from "zustand/middleware";
}
