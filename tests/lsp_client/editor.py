"""A small editor on pygls, which starts `flang lsp` from the path."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from pygls.workspace import PositionCodec, TextDocument

# Only a hang gets here.
PATIENCE_SECONDS = 120
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
EVERYTHING = lsp.Range(lsp.Position(0, 0), lsp.Position(1_000_000, 0))


async def until(condition: Callable[[], object]) -> None:
    for _ in range(PATIENCE_SECONDS * 100):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise TimeoutError("the server never got there")


class Editor:
    def __init__(self) -> None:
        self.client = LanguageClient("editor", "1")
        self.encoding = "utf-16"
        self.documents: dict[str, TextDocument] = {}
        self.published: list[lsp.PublishDiagnosticsParams] = []
        self.proof_endings: list[str] = []
        self.refreshes = 0

        def on_diagnostics(params: lsp.PublishDiagnosticsParams) -> None:
            self.published.append(params)

        def on_progress(params: lsp.ProgressParams) -> None:
            if params.value and params.value["kind"] == "end":
                self.proof_endings.append(params.value["message"])

        def on_token(_: lsp.WorkDoneProgressCreateParams) -> None:
            pass

        def on_refresh(_: None) -> None:
            self.refreshes += 1

        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(on_diagnostics)
        self.client.feature(lsp.PROGRESS)(on_progress)
        self.client.feature(lsp.WINDOW_WORK_DONE_PROGRESS_CREATE)(on_token)
        self.client.feature(lsp.WORKSPACE_INLAY_HINT_REFRESH)(on_refresh)

    async def start(
        self, root: Path, encoding: str | None, refreshes: bool, effort: int
    ) -> None:
        await self.client.start_io(
            "flang", "lsp", "--stdio", "--jobs=1", f"--effort={effort}"
        )
        hover = lsp.HoverClientCapabilities(content_format=[lsp.MarkupKind.Markdown])
        capabilities = lsp.ClientCapabilities(
            general=lsp.GeneralClientCapabilities(
                position_encodings=[encoding] if encoding else None
            ),
            text_document=lsp.TextDocumentClientCapabilities(hover=hover),
            window=lsp.WindowClientCapabilities(work_done_progress=True),
            workspace=lsp.WorkspaceClientCapabilities(
                inlay_hint=lsp.InlayHintWorkspaceClientCapabilities(refreshes),
                workspace_edit=lsp.WorkspaceEditClientCapabilities(True),
            ),
        )
        params = lsp.InitializeParams(capabilities, root_uri=root.as_uri())
        result = await self.client.initialize_async(params)
        self.encoding = encoding or "utf-16"
        assert result.capabilities.position_encoding == self.encoding
        self.client.initialized(lsp.InitializedParams())

    @property
    def process(self) -> asyncio.subprocess.Process:
        assert self.client._server
        return self.client._server

    async def stop(self) -> None:
        if self.process.returncode is None:
            await self.client.shutdown_async(None)
            self.client.exit(None)
            assert await self.process.wait() == 0
        await self.client.stop()  # type: ignore[no-untyped-call]

    def open(self, uri: str, text: str, language: str = "flang") -> str:
        codec = PositionCodec(self.encoding)
        self.documents[uri] = TextDocument(uri, text, 1, position_codec=codec)
        item = lsp.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return uri

    def close(self, uri: str) -> None:
        params = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
        self.client.text_document_did_close(params)

    def change(self, uri: str, change: lsp.TextDocumentContentChangeEvent) -> None:
        document = self.documents[uri]
        document.apply_change(change)
        document.version = (document.version or 0) + 1
        identifier = lsp.VersionedTextDocumentIdentifier(document.version, uri)
        params = lsp.DidChangeTextDocumentParams(identifier, [change])
        self.client.text_document_did_change(params)

    def retype(self, uri: str, text: str) -> None:
        self.change(uri, lsp.TextDocumentContentChangeWholeDocument(text))

    def apply(self, uri: str, edit: lsp.TextEdit) -> None:
        self.change(
            uri, lsp.TextDocumentContentChangePartial(edit.range, edit.new_text)
        )

    def position(self, text: str, marked: str) -> lsp.Position:
        """Of the `|` in `marked`, which is otherwise a part of `text`."""
        offset = text.index(marked.replace("|", "")) + marked.index("|")
        *above, before = text[:offset].split("\n")
        codec, unit = CODECS[self.encoding]
        return lsp.Position(len(above), len(before.encode(codec)) // unit)

    def at(
        self, uri: str, marked: str
    ) -> tuple[lsp.TextDocumentIdentifier, lsp.Position]:
        position = self.position(self.documents[uri].source, marked)
        return lsp.TextDocumentIdentifier(uri), position

    def diagnostics(self, uri: str) -> list[lsp.Diagnostic]:
        return list([it for it in self.published if it.uri == uri][-1].diagnostics)

    async def hints(self, uri: str) -> list[str]:
        """Unless the editor takes refreshes, this waits for the proof."""
        params = lsp.InlayHintParams(lsp.TextDocumentIdentifier(uri), EVERYTHING)
        answer = self.client.text_document_inlay_hint_async(params)
        hints = await asyncio.wait_for(answer, PATIENCE_SECONDS)
        return [f"{hint.position.line}: {hint.label}" for hint in hints or []]

    async def hover(self, uri: str, marked: str) -> str:
        params = lsp.HoverParams(*self.at(uri, marked))
        hover = await self.client.text_document_hover_async(params)
        assert hover and isinstance(hover.contents, lsp.MarkupContent), marked
        return hover.contents.value

    async def definition(self, uri: str, marked: str) -> lsp.Location:
        params = lsp.DefinitionParams(*self.at(uri, marked))
        location = await self.client.text_document_definition_async(params)
        assert isinstance(location, lsp.Location), marked
        return location

    async def completions(self, uri: str, marked: str) -> dict[str, lsp.CompletionItem]:
        params = lsp.CompletionParams(*self.at(uri, marked))
        items = await self.client.text_document_completion_async(params)
        assert items is not None and not isinstance(items, lsp.CompletionList), marked
        return {item.label: item for item in items}

    async def formatting(self, uri: str) -> list[lsp.TextEdit]:
        document, options = (
            lsp.TextDocumentIdentifier(uri),
            lsp.FormattingOptions(2, True),
        )
        params = lsp.DocumentFormattingParams(document, options)
        return list(await self.client.text_document_formatting_async(params) or [])

    async def references(self, uri: str, marked: str) -> list[tuple[str, int]]:
        context = lsp.ReferenceContext(include_declaration=False)
        params = lsp.ReferenceParams(context, *self.at(uri, marked))
        found = await self.client.text_document_references_async(params)
        return [(it.uri, it.range.start.line) for it in found or []]

    async def renamed(self, uri: str, marked: str, name: str) -> dict[str, str]:
        """The new text of each document or file that would change."""
        params = lsp.RenameParams(*self.at(uri, marked), name)
        answer = await self.client.text_document_rename_async(params)
        assert answer and answer.document_changes
        texts = {}
        for change in answer.document_changes:
            assert isinstance(change, lsp.TextDocumentEdit)
            changed = change.text_document.uri
            opened = self.documents.get(changed)
            assert change.text_document.version == (opened and opened.version)
            copy = TextDocument(changed, (opened or TextDocument(changed)).source)
            for edit in reversed(change.edits):
                assert isinstance(edit, lsp.TextEdit)
                part = lsp.TextDocumentContentChangePartial(edit.range, edit.new_text)
                copy.apply_change(part)
            texts[changed] = copy.source
        return texts

    async def fixes(
        self, uri: str, where: lsp.Range, only: list[str] | None = None
    ) -> list[lsp.CodeAction]:
        document = lsp.TextDocumentIdentifier(uri)
        context = lsp.CodeActionContext([], only)
        params = lsp.CodeActionParams(document, where, context)
        actions = await self.client.text_document_code_action_async(params)
        return [it for it in actions or [] if isinstance(it, lsp.CodeAction)]
