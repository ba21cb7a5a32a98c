// Types such as `React.FC` need no import.
declare namespace React {
  export * from "react";
}

declare module "react" {
  type FC<Props> = (props: Props) => unknown;
  type FunctionComponent<Props> = FC<Props>;
  type ComponentType<Props> = FC<Props>;
  type PropsWithChildren<Props> = Props;
  function memo<Props, Inner extends FC<Props>>(component: Inner, areEqual?: unknown): Inner;
  function forwardRef<Handle, Props, Inner extends (props: Props, ref: RefObject<Handle>) => unknown>(render: Inner): Inner;
  function lazy<Loaded extends { default: unknown }>(load: () => Promise<Loaded>): Loaded["default"];

  interface Context<T> {
    (props: { value: T }): unknown;
    Provider: FC<{ value: T }>;
    "<provided>": T;
  }
  function createContext<T>(first?: T): Context<T>;
  function useContext<T>(context: Context<T>): T;

  interface RefObject<T> {
    current: T;
  }
  type MutableRefObject<T> = RefObject<T>;
  type Dispatch<Action> = (action: Action) => void;
  type SetStateAction<T> = T | ((last: T) => T);
  function useRef<T>(first?: T): RefObject<T>;
  function useState<T>(first?: T | (() => T)): [T, Dispatch<SetStateAction<T>>];
  function useReducer<T, Action>(reduce: (state: T, action: Action) => T, first: T, init?: unknown): [T, Dispatch<Action>];
  function useMemo<T>(f: () => T, inputs: unknown): T;
  function useCallback<T>(f: T, inputs: unknown): T;
  function useEffectEvent<T>(f: T): T;
  function useDeferredValue<T>(value: T): T;
  function cache<T>(f: T): T;
}

declare module "react-hook-form" {
  interface UseFormProps<Values> {
    defaultValues: Values;
    values: Values;
  }
  interface UseFormReturn<Values> {
    handleSubmit(onValid: (values: Values) => unknown, onInvalid?: unknown): unknown;
    reset(values?: Values, options?: unknown): void;
    getValues(): Values;
    getValues(names: unknown): unknown;
  }
  function useForm<Values>(options?: UseFormProps<Values>): UseFormReturn<Values>;
}

declare module "react-redux" {
  function connect(...mappings: unknown[]): <Inner>(component: Inner) => Inner;
}

declare module "mobx-react-lite" {
  function observer<Props, Inner extends (props: Props) => unknown>(component: Inner): Inner;
}
declare module "mobx-react" {
  export * from "mobx-react-lite";
}
