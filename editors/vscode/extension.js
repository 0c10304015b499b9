// Starts `stepcheck lsp`, and shows the active file's tally in the status bar.

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const PAPERS = ["latex", "tex", "markdown"];
const tallies = new Map(); // the last `stepcheck/checked` of each document, by its URI
let client, status;

async function start() {
  const settings = vscode.workspace.getConfiguration("stepcheck");
  const languages = ["deriv", ...(settings.get("checkPapers") ? PAPERS : [])];
  const documentSelector = languages.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme })));
  // Windows looks for a program in the current folder first, so that folder is not the workspace.
  const server = { command: settings.get("path"), args: ["lsp"], options: { cwd: os.homedir() } };
  client = new LanguageClient("stepcheck", "stepcheck", server, { documentSelector });
  client.onNotification("stepcheck/checked", (tally) => {
    tallies.set(tally.uri, tally);
    showStatus();
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot run "${server.command} lsp". Install stepcheck, or set stepcheck.path.`);
  }
}

async function stop() {
  tallies.clear();
  showStatus();
  if (client.isRunning()) await client.stop();
}

async function restart() {
  await stop();
  await start();
}

function showStatus() {
  const document = vscode.window.activeTextEditor?.document;
  const tally = document && tallies.get(document.uri.toString());
  if (!tally || tally.summary === "0 steps") return status.hide();
  const icon = tally.version !== document.version ? "sync~spin" : tally.ok ? "check" : "error";
  status.text = `$(${icon}) ${tally.summary}`;
  status.show();
}

function activate(context) {
  status = vscode.window.createStatusBarItem();
  status.tooltip = "stepcheck";
  status.command = "workbench.actions.view.problems";
  context.subscriptions.push(
    status,
    vscode.commands.registerCommand("stepcheck.restart", restart),
    vscode.window.onDidChangeActiveTextEditor(showStatus),
    vscode.workspace.onDidChangeTextDocument(showStatus),
    vscode.workspace.onDidCloseTextDocument((document) => tallies.delete(document.uri.toString())),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("stepcheck") && restart()),
  );
  return start();
}

module.exports = { activate, deactivate: stop };
