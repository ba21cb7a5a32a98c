declare module "next/dynamic" {
  // The loader gives a module, or the component that it picks from one.
  function dynamic<Props, Loaded extends { default: unknown }>(load: () => Promise<Loaded>, options?: unknown): Loaded["default"] & Loaded;
  export default dynamic;
}

// Projects add their own members to `Session`.
declare module "next-auth" {
  interface Session {}
  function getServerSession(...args: unknown[]): Promise<Session>;
}
declare module "next-auth/react" {
  import { Session } from "next-auth";
  interface SessionContextValue {
    data: Session;
  }
  function useSession(options?: unknown): SessionContextValue;
}
