// Runs one of fgd's programs from the package that npm installed for this system.
const { spawn } = require("node:child_process");

const system = `fgd-${process.platform}-${process.arch}`;

/**
 * @param {string} name
 * @returns {string | undefined}
 */
function locate(name) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  // A package manager that ignores `libc` installs both builds for Linux, and the static one runs anywhere.
  for (const candidate of [`${system}-musl`, system]) {
    try {
      return require.resolve(`${candidate}/bin/${file}`);
    } catch {
      continue;
    }
  }
  return undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`fgd: ${message}`);
  process.exit(3);
}

/** @param {string} name */
module.exports = (name) => {
  const program =
    locate(name) ?? fail(`the package ${system} is not installed. Install fgd with its optional dependencies, or from source.`);
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", (error) => fail(`cannot run ${program}: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal).kill(process.pid, signal);
  });
};
