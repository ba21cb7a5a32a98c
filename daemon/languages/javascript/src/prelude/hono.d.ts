declare module "hono" {
  interface Env {
    Variables: unknown;
    Bindings: unknown;
  }
  interface Context<Own extends Env> {
    var: Own["Variables"];
    env: Own["Bindings"];
  }
  type Handler<Own> = (context: Context<Own>, next: unknown) => unknown;
  // What a middleware sets is there for the handlers that are chained after it.
  interface MiddlewareHandler<Added> {
    (context: Context<Added>, next: unknown): unknown;
  }
  type Joined<A extends Env, B extends Env> = { Variables: A["Variables"] & B["Variables"]; Bindings: A["Bindings"] & B["Bindings"] };
  class Hono<Own = never> {
    constructor(options?: unknown);
    use<Added = never>(middleware: MiddlewareHandler<Added>): Hono<Joined<Added, Own>>;
    [method: string]: (path: string, ...handlers: Handler<Own>[]) => this;
  }
}

declare module "hono/factory" {
  import { Handler, MiddlewareHandler } from "hono";
  function createMiddleware<Added>(handler: Handler<Added>): MiddlewareHandler<Added>;
}
