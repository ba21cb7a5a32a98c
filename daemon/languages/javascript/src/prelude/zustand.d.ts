declare module "zustand" {
  type SetState<State> = (next: State | ((last: State) => State), ...options: unknown[]) => void;
  type StateCreator<State, Before, After, Slice = State> = (set: SetState<State>, get: () => State, store: StoreApi<State>) => Slice;
  interface StoreApi<State> {
    (): State;
    <Picked>(select: (state: State) => Picked, isEqual?: unknown): Picked;
    getState(): State;
    setState: SetState<State>;
    subscribe(listener: (state: State, last: State) => void): () => void;
  }
  type UseBoundStore<Store> = Store;

  function create<State>(): (creator: StateCreator<State>) => StoreApi<State>;
  function create<State>(creator: StateCreator<State>): StoreApi<State>;
  export { create as createStore, create as default };
  function useStore<State>(store: StoreApi<State>): State;
  function useStore<State, Picked>(store: StoreApi<State>, select: (state: State) => Picked): Picked;
}
declare module "zustand/vanilla" {
  export * from "zustand";
}

declare module "zustand/middleware" {
  import { StateCreator } from "zustand";
  function persist<State>(creator: StateCreator<State>, options?: unknown): StateCreator<State>;
  export { persist as devtools, persist as subscribeWithSelector };
}
declare module "zustand/middleware/immer" {
  export { persist as immer } from "zustand/middleware";
}
