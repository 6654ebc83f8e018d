#!/usr/bin/env node
// @ts-check
// Starts the native binary for this platform. `rulekeeper install` registers that binary, so no hook event runs this.
"use strict";

const { spawnSync } = require("node:child_process");
const { constants } = require("node:os");

/**
 * @param {string[]} args
 * @returns {number} the exit status
 */
function run(args) {
  const platform = `rulekeeper-${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "rulekeeper.exe" : "rulekeeper";
  try {
    const { status, signal, error } = spawnSync(require.resolve(`${platform}/bin/${name}`), args, { stdio: "inherit" });
    if (error) {
      throw error;
    }
    return signal ? 128 + constants.signals[signal] : status ?? 1;
  } catch (error) {
    const cause = /** @type {NodeJS.ErrnoException} */ (error).code;
    console.error(`rulekeeper: cannot start the binary in the package ${platform} (${cause}).`);
    console.error("Install rulekeeper again with its optional dependencies: npm install --include=optional");
    // To Claude Code, a hook's status 2 means that the tool call is refused.
    return args.length === 0 || args[0] === "hook" ? 0 : 2;
  }
}

process.exitCode = run(process.argv.slice(2));
