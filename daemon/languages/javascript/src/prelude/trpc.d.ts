// A router stands for its callers and clients too, so a procedure has the methods of them all.
declare module "@trpc/server" {
  import { MutationOptions, QueryOptions, UseMutationResult, UseQueryResult } from "@tanstack/react-query";
  import { input, output, ZodTypeAny } from "zod";

  interface Procedure<Input, Output> {
    (input?: Input): Promise<Output>;
    query(input?: Input, options?: unknown): Promise<Output>;
    mutate(input?: Input, options?: unknown): Promise<Output>;
    fetch(input?: Input, options?: unknown): Promise<Output>;
    useQuery(input?: Input, options?: unknown): UseQueryResult<Output>;
    useMutation(options?: MutationOptions<Output, never, Input>): UseMutationResult<Output, never, Input>;
    queryOptions<Selected = Output>(input?: Input, options?: QueryOptions<Output, never, Selected>): QueryOptions<Output, never, Selected>;
    infiniteQueryOptions(input?: Input, options?: unknown): unknown;
    mutationOptions(options?: MutationOptions<Output, never, Input>): MutationOptions<Output, never, Input>;
    queryFilter(input?: Input, filters?: unknown): unknown;
    invalidate(input?: Input, ...options: unknown[]): unknown;
  }

  interface Request<Context, Input> {
    ctx: Context;
    input: Input;
    next<Added = never>(options?: { ctx: Added }): Promise<Passed<Added>>;
  }
  interface Passed<Added> {
    "<added>": Added;
  }
  type Middleware<Context, Input, Added> = (request: Request<Context, Input>) => Promise<Passed<Added>>;
  type Resolver<Context, Input, Output> = (request: Request<Context, Input>) => Output | Promise<Output>;

  // `Sent` is the input as a client writes it, and `Input` what the schema makes of that.
  interface ProcedureBuilder<Context, Sent, Input, Output> {
    use<Added = never>(middleware: Middleware<Context, Input, Added>): ProcedureBuilder<Added & Context, Sent, Input, Output>;
    input<Schema extends ZodTypeAny>(schema: Schema): ProcedureBuilder<Context, input<Schema> & Sent, output<Schema> & Input, Output>;
    output<Schema extends ZodTypeAny>(schema: Schema): ProcedureBuilder<Context, Sent, Input, output<Schema>>;
    meta(meta: unknown): this;
    query<Result>(resolve: Resolver<Context, Input, Output & Result>): Procedure<Sent, Output & Result>;
    mutation<Result>(resolve: Resolver<Context, Input, Output & Result>): Procedure<Sent, Output & Result>;
    subscription(resolve: Resolver<Context, Input, unknown>): Procedure<Sent, never>;
  }

  interface Middlewares<Context, Input> {
    create<Added = never>(middleware: Middleware<Context, Input, Added>): Middleware<Context, Input, Added>;
  }
  function experimental_standaloneMiddleware<Needs extends { ctx: unknown; input: unknown }>(): Middlewares<Needs["ctx"], Needs["input"]>;
  export { experimental_standaloneMiddleware as experimental_trpcMiddleware };

  interface Root<Context> {
    procedure: ProcedureBuilder<Context, never, never, never>;
    middleware<Added = never>(middleware: Middleware<Context, never, Added>): Middleware<Context, never, Added>;
    router<Routes>(routes: Routes): Routes & { createCaller(context: Context): Routes };
    mergeRouters<A, B = never, C = never, D = never>(a: A, b?: B, c?: C, d?: D, ...more: unknown[]): A & B & C & D;
    createCallerFactory<Router>(router: Router): (context: Context) => Router;
  }
  interface RootBuilder<Context> {
    context<Given>(): RootBuilder<Given>;
    meta(): this;
    create(options?: unknown): Root<Context>;
  }
  const initTRPC: RootBuilder<never>;
}

declare module "@trpc/client" {
  type TRPCClient<Router> = Router;
  function createTRPCClient<Router>(options: unknown): Router;
  export { createTRPCClient as createTRPCProxyClient };
}

declare module "@trpc/react-query" {
  function createTRPCReact<Router>(options?: unknown): Router & { useUtils(): Router; useContext(): Router };
}
declare module "@trpc/next" {
  export { createTRPCReact as createTRPCNext } from "@trpc/react-query";
}

declare module "@trpc/tanstack-react-query" {
  interface Hooks<Router> {
    useTRPC(): Router;
    useTRPCClient(): Router;
  }
  function createTRPCContext<Router>(): Hooks<Router>;
  function createTRPCOptionsProxy<Router>(options: unknown): Router;
}
