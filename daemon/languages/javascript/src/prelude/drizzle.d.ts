declare module "drizzle-orm" {
  type Row<Columns> = { [Name in keyof Columns]: unknown };
  interface Table<Columns> {
    $inferSelect: Row<Columns>;
    $inferInsert: Row<Columns>;
  }
  type InferSelectModel<T extends Table<unknown>> = T["$inferSelect"];
  type InferInsertModel<T extends Table<unknown>> = T["$inferInsert"];
}

declare module "drizzle-orm/pg-core" {
  import { Table } from "drizzle-orm";
  function pgTable<Columns>(name: string, columns: Columns, indexes?: (table: Columns) => unknown): Columns & Table<Columns>;
}
declare module "drizzle-orm/mysql-core" {
  export { pgTable as mysqlTable } from "drizzle-orm/pg-core";
}
declare module "drizzle-orm/sqlite-core" {
  export { pgTable as sqliteTable } from "drizzle-orm/pg-core";
}
