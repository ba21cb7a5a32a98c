declare module "zod" {
  export * as z from "zod";

  interface ZodType<Output, Input = Output> {
    _output: Output;
    _input: Input;
    parse(data: unknown, options?: unknown): Output;
    parseAsync(data: unknown, options?: unknown): Promise<Output>;
    safeParse(data: unknown, options?: unknown): Parsed<Output>;
    safeParseAsync(data: unknown, options?: unknown): Promise<Parsed<Output>>;
    refine(check: (value: Output) => unknown, options?: unknown): this;
    superRefine(check: (value: Output, context: unknown) => unknown): this;
    default(value: Output): this;
    transform<Next>(f: (value: Output, context: unknown) => Next | Promise<Next>): ZodType<Next, Input>;
    pipe<Next extends ZodTypeAny>(next: Next): ZodType<output<Next>, Input>;
    array(): ZodType<Output[], Input[]>;
    and<Other extends ZodTypeAny>(other: Other): ZodType<Output & output<Other>, Input & input<Other>>;
    or<Other extends ZodTypeAny>(other: Other): ZodType<Output | output<Other>, Input | input<Other>>;
    // `min`, `optional`, `describe` and the like keep the type.
    [check: string]: (...args: unknown[]) => this;
  }
  interface Parsed<Output> {
    data: Output;
  }
  type ZodTypeAny = ZodType<unknown>;
  export { ZodType as ZodSchema };
  type output<Schema extends ZodTypeAny> = Schema["_output"];
  type input<Schema extends ZodTypeAny> = Schema["_input"];
  export { output as infer, output as TypeOf };

  type Outputs<Shape> = { [Key in keyof Shape]: output<Shape[Key]> };
  type Inputs<Shape> = { [Key in keyof Shape]: input<Shape[Key]> };
  interface ZodObject<Shape> extends ZodType<Outputs<Shape>, Inputs<Shape>> {
    shape: Shape;
    extend<More>(shape: More): ZodObject<More & Shape>;
    merge<More>(other: ZodObject<More>): ZodObject<More & Shape>;
    pick(keys: Shape): this;
    omit(keys: Shape): this;
  }
  function object<Shape>(shape: Shape, options?: unknown): ZodObject<Shape>;
  export { object as strictObject, object as looseObject };

  function array<Item extends ZodTypeAny>(item: Item, options?: unknown): ZodType<output<Item>[], input<Item>[]>;
  function union<Case extends ZodTypeAny>(cases: Case[], options?: unknown): ZodType<output<Case>, input<Case>>;
  function discriminatedUnion<Case extends ZodTypeAny>(tag: string, cases: Case[], options?: unknown): ZodType<output<Case>, input<Case>>;
  function intersection<A extends ZodTypeAny, B extends ZodTypeAny>(a: A, b: B): ZodType<output<A> & output<B>, input<A> & input<B>>;
  function record<Value extends ZodTypeAny>(value: Value): ZodType<Record<string, output<Value>>>;
  function record<Value extends ZodTypeAny>(key: unknown, value: Value): ZodType<Record<string, output<Value>>>;
  function optional<Inner>(inner: Inner): Inner;
  export { optional as nullable };
  function lazy<Inner>(inner: () => Inner): Inner;
  function preprocess<Inner>(f: unknown, inner: Inner): Inner;
  function custom<T>(...args: unknown[]): ZodType<T>;
  function string(options?: unknown): ZodType<string>;
  function number(options?: unknown): ZodType<number>;
  function boolean(options?: unknown): ZodType<boolean>;
}
declare module "zod/v3" {
  export * from "zod";
}
declare module "zod/v4" {
  export * from "zod";
}
