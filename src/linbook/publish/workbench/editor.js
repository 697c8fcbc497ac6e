// The editor. `tools.browser_runtime` bundles this with the parts of CodeMirror that it names.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const fromOutside = Annotation.define();
const PASSING_KEYS = new Set(["Tab", "Shift"]);

export function createEditor(parent, code, { attributes, phrases, onEdit, onRun }) {
  // Tab indents only once the reader is working here. One who tabs through the page goes on.
  let isWorking = false;
  const whenWorking = (command) => (view) => isWorking && command(view);

  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      highlightSpecialChars(),
      history(),
      bracketMatching(),
      closeBrackets(),
      keymap.of([
        { key: "Mod-Enter", run: () => (onRun(), true) },
        { key: "Tab", run: whenWorking(indentMore), shift: whenWorking(indentLess) },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorState.phrases.of(phrases),
      EditorView.contentAttributes.of({ ...attributes, tabindex: "0" }),
      EditorView.domEventObservers({
        keydown: ({ key }) => PASSING_KEYS.has(key) || (isWorking = key !== "Escape"),
        pointerdown: () => (isWorking = true),
        blur: () => (isWorking &&= !document.hasFocus()),
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const isEdit = docChanged && !transactions.some((each) => each.annotation(fromOutside));
        if (isEdit) onEdit(state.doc.toString());
      }),
    ],
  });
  // The theme turns the page at an arrow key, and opens its search at Ctrl+K.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());

  return {
    focus: () => view.focus(),
    show(text) {
      if (text === view.state.doc.toString()) return;
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: fromOutside.of(true), userEvent: "replace" });
    },
  };
}
