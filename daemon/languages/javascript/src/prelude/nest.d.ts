declare module "@nestjs/core" {
  import { INestApplicationContext } from "@nestjs/common";
  interface ModuleRef extends INestApplicationContext {}
  class NestFactory {
    static create<App = never>(module: unknown, ...options: unknown[]): Promise<INestApplicationContext & App>;
    static createApplicationContext(module: unknown, options?: unknown): Promise<INestApplicationContext>;
  }
}

declare module "@nestjs/common" {
  // A class counts as a function that returns an instance.
  interface INestApplicationContext {
    get<T>(token: () => T, options?: unknown): T;
    resolve<T>(token: () => T, ...options: unknown[]): Promise<T>;
  }
}

declare module "@nestjs/testing" {
  import { INestApplicationContext } from "@nestjs/common";
  interface TestingModule extends INestApplicationContext {}
  interface TestingModuleBuilder {
    compile(options?: unknown): Promise<TestingModule>;
    [override: string]: (...args: unknown[]) => this;
  }
  class Test {
    static createTestingModule(metadata: unknown, options?: unknown): TestingModuleBuilder;
  }
}

declare module "@nestjs/mapped-types" {
  function PartialType<Dto>(dto: Dto, options?: unknown): Dto;
  export { PartialType as PickType, PartialType as OmitType };
}
declare module "@nestjs/swagger" {
  export * from "@nestjs/mapped-types";
}
