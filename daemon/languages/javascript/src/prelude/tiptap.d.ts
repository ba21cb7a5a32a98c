// Projects add each extension's own storage to `Storage`.
declare module "@tiptap/core" {
  interface Storage {}
  class Editor {
    constructor(options?: unknown);
    storage: Storage;
  }
  interface CommandProps {
    editor: Editor;
  }
  type Command = (props: CommandProps) => boolean;
  interface ExtensionConfig<Options, Stored> {
    addOptions(): Options;
    addStorage(): Stored;
    addCommands(): { [name: string]: (...args: unknown[]) => Command };
  }
  class Extension<Options, Stored> {
    static create<Options, Stored>(config: ExtensionConfig<Options, Stored>): Extension<Options, Stored>;
    options: Options;
    storage: Stored;
    configure(options?: Options): this;
  }
  export { Extension as Node, Extension as Mark };
}
