// The program's editor: CodeMirror, with the keywords of the TextMate grammar.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import grammar from "../../editors/flang.tmLanguage.json" with { type: "json" };

/** @param {{ match: string }} rule */
const pattern = ({ match }) => new RegExp(match.replace("(?i:", "(?:"), "iuy");

/** @type {[RegExp, string | null][]} */
const TOKENS = [
  [/\/\/.*/y, "comment"],
  [/«(\\.|[^»])*»?/y, "className"],
  [/"(\\.|[^"])*"?|'(\\.|[^'])*'?/y, "string"],
  [pattern(grammar.repository.number), "number"],
  [pattern(grammar.repository.keyword), "keyword"],
  [pattern(grammar.repository.type), "typeName"],
  [pattern(grammar.repository["word-type"]), "typeName"],
  [/[\p{L}\p{N}_]+|./suy, null],
];

const flang = StreamLanguage.define({
  startState: () => ({ closer: "" }),
  token(stream, state) {
    state.closer ||= stream.match("/*") ? "*/" : stream.match('"""') ? '"""' : "";
    if (state.closer) {
      const style = state.closer === "*/" ? "comment" : "string";
      if (stream.skipTo(state.closer) && stream.match(state.closer)) state.closer = "";
      else stream.skipToEnd();
      return style;
    }
    for (const [token, style] of TOKENS) {
      token.lastIndex = stream.pos;
      if (!token.test(stream.string)) continue;
      stream.pos = token.lastIndex;
      return style;
    }
    return null;
  },
});

/** Few keyboards have guillemets, and `<` is never flang. */
const guillemets = EditorView.inputHandler.of((view, from, to, text) => {
  const before = view.state.sliceDoc(view.state.doc.lineAt(from).from, from);
  // The `>>` that a hand goes on to type stands for the guillemet that is there already.
  if (text === ">" && before.endsWith(">") && view.state.sliceDoc(to, to + 1) === "»") {
    view.dispatch({ changes: { from: from - 1, to }, selection: { anchor: from } });
    return true;
  }
  if (text !== "<" || !before.endsWith("<") || /["']|\/\//.test(before)) return false;
  view.dispatch({ changes: { from: from - 1, to, insert: "«»" }, selection: { anchor: from } });
  return true;
});

export class Editor {
  #view;
  #extensions;

  /**
   * @param {HTMLElement} parent
   * @param {{ onEdit: () => void, onRun: () => void }} handlers
   */
  constructor(parent, { onEdit, onRun }) {
    const run = () => {
      onRun();
      return true;
    };
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      flang,
      guillemets,
      syntaxHighlighting(classHighlighter),
      keymap.of([{ key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ];
    this.#view = new EditorView({ parent });
  }

  get value() {
    return this.#view.state.doc.toString();
  }

  /** Starts another document, with a history of its own. */
  set value(doc) {
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** @param {string} name */
  label(name) {
    this.#view.contentDOM.setAttribute("aria-label", name);
  }

  /** @param {import("./results.mjs").Finding[]} findings */
  mark(findings) {
    const diagnostics = findings.flatMap(({ tone, text, place }) => {
      if (!place || (tone !== "bad" && tone !== "doubt")) return [];
      const [from, to] = [this.#offset(place.line, place.column), this.#offset(place.endLine, place.endColumn)];
      return [
        {
          from,
          to,
          message: text,
          severity: /** @type {"error" | "warning"} */ (tone === "bad" ? "error" : "warning"),
        },
      ];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** @param {{ line: number, column: number }} place */
  reveal({ line, column }) {
    this.#view.dispatch({ selection: { anchor: this.#offset(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }

  /**
   * @param {number} number
   * @param {number} column In code points.
   */
  #offset(number, column) {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(number, doc.lines));
    return line.from + [...line.text].slice(0, column - 1).join("").length;
  }
}
