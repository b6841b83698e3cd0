// Starts `flang lsp` for flang and Burxt documents.

const { existsSync } = require("node:fs");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {import("vscode").ExtensionContext} context */
async function start(context) {
  await exports.deactivate();
  const settings = workspace.getConfiguration("flang");
  const bundled = context.asAbsolutePath("server/bin/flang");
  const command = settings.get("path") || (existsSync(bundled) ? bundled : "flang");
  const documentSelector = ["flang", "burxt"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  client = new LanguageClient("flang", "flang", { command: String(command), args }, { documentSelector });
  await client.start().catch(() => {
    window.showErrorMessage(
      `Could not start "${command} lsp". Install flang, or say where it is in the setting flang.path.`,
    );
  });
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    commands.registerCommand("flang.restart", () => start(context)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("flang") && start(context)),
  );
  return start(context);
};

exports.deactivate = async () => {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
};
