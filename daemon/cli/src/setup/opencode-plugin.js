// Added by `fgd setup`; `fgd setup --remove` takes it out.
import { execFile } from "node:child_process";

/** @type {string[]} */
const [program, ...parameters] = ["fgd", "hook"];
const tools = new Set(["edit", "write", "apply_patch", "grep", "bash"]);

/**
 * @param {object} event
 * @returns {Promise<string | undefined>} What fgd has to say, if anything.
 */
const ask = (event) =>
  new Promise((resolve) => {
    const child = execFile(program, parameters, { timeout: 5000 }, (error, reply) =>
      resolve(error || !reply ? undefined : JSON.parse(reply).hookSpecificOutput.additionalContext),
    );
    child.stdin?.on("error", () => {}).end(JSON.stringify(event));
  });

/** @param {{directory: string}} context */
export const fgd = async ({ directory }) => ({
  /**
   * @param {{tool: string, sessionID: string, args: object}} call
   * @param {{output: string}} result
   */
  "tool.execute.after": async (call, result) => {
    if (!tools.has(call.tool)) return;
    const event = { session_id: call.sessionID, cwd: directory, tool_name: call.tool, tool_input: call.args };
    const remark = await ask(event);
    if (remark) result.output += `\n\n${remark}`;
  },
});
