//! The life of a session, and what is done when.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, PoisonError};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use flang_lang::diagnostic::Lang;
use gen_lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};

use super::client::{Abilities, Answer, Client};
use super::proof::{EarlyVerdicts, Judgement, Task};
use super::transport::{LONE_SURROGATE, Malformed};
use super::workspace::{Analysis, Workspace};
use super::{Host, Options, diagnostics, requests, uri};

/// A proof starts once typing has stopped for this long.
const PAUSE: Duration = Duration::from_millis(150);
/// Imports on disk are polled, as by `check --watch`; not every editor can watch files.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How often the verdicts of a proof in progress go out.
const EARLY_INTERVAL: Duration = Duration::from_millis(300);
const PUBLISH_DIAGNOSTICS: &str = "textDocument/publishDiagnostics";
const STACK_BYTES: usize = 16 << 20;

pub enum Event {
    Received(Result<Message, Malformed>),
    /// With nothing if the proof was cancelled.
    Proved(Option<Judgement>),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    New,
    Serving,
    ShutDown,
}

struct Proof {
    uri: String,
    stamp: u64,
    cancelled: Arc<AtomicBool>,
    token: String,
    progress: Progress,
    early: EarlyVerdicts,
}

/// A token may be used only once the editor has agreed to it.
enum Progress {
    Hidden,
    /// With what begins it.
    Requested(RequestId, Value),
    Shown,
}

pub struct Server<'h, 'o> {
    workspace: Workspace<'h>,
    client: Client<'o>,
    events: Sender<Event>,
    phase: Phase,
    /// Documents have changed since the last refresh.
    is_behind: bool,
    last_change: Instant,
    next_tick: Instant,
    proof: Option<Proof>,
    proofs_started: u64,
    /// Requests for hints that wait for a proof, from an editor that cannot be told to ask again.
    waiting: Vec<Request>,
}

impl<'h, 'o> Server<'h, 'o> {
    pub fn new(
        host: &'h dyn Host,
        options: Options,
        output: &'o mut dyn Write,
        events: Sender<Event>,
    ) -> Self {
        Self {
            workspace: Workspace::new(host, options),
            client: Client::new(output),
            events,
            phase: Phase::New,
            is_behind: false,
            last_change: Instant::now(),
            next_tick: Instant::now(),
            proof: None,
            proofs_started: 0,
            waiting: Vec::new(),
        }
    }

    pub fn run<'s>(mut self, inbox: &Receiver<Event>, scope: &'s Scope<'s, 'h>) -> bool {
        while !self.client.is_gone {
            // Edits that have piled up are checked together.
            let patience = match self.is_behind {
                true => Duration::ZERO,
                false => self.next_tick.saturating_duration_since(Instant::now()),
            };
            let event = inbox.recv_timeout(patience).ok();
            match &event {
                Some(Event::End) => break,
                Some(Event::Received(Ok(Message::Notification(last)))) if last.method == "exit" => break,
                _ => {}
            }
            if catch_unwind(AssertUnwindSafe(|| self.step(event, scope))).is_err() {
                self.client.log_error(&diagnostics::internal_error(self.lang()));
            }
        }
        self.cancel_proof();
        self.phase == Phase::ShutDown
    }

    fn step<'s>(&mut self, event: Option<Event>, scope: &'s Scope<'s, 'h>) {
        match event {
            Some(Event::Received(Ok(Message::Request(request)))) => self.request(request),
            Some(Event::Received(Ok(Message::Notification(notification)))) => self.notification(notification),
            Some(Event::Received(Ok(Message::Response(response)))) => self.begin_progress(&response),
            Some(Event::End) => {}
            Some(Event::Received(Err(malformed))) => self.client.reject(&malformed),
            Some(Event::Proved(outcome)) => self.finish_proof(outcome),
            None => self.catch_up(),
        }
        if Instant::now() >= self.next_tick {
            self.next_tick = Instant::now() + POLL_INTERVAL;
            self.refresh();
            self.publish_early_verdicts();
            self.start_proof(scope);
            if self.proof.is_some() {
                self.next_tick = Instant::now() + EARLY_INTERVAL;
            }
        }
    }

    fn publish_early_verdicts(&mut self) {
        let Some(Proof { uri, stamp, early, .. }) = &self.proof else { return };
        let fresh = std::mem::take(&mut *early.lock().unwrap_or_else(PoisonError::into_inner));
        let analysis = self.workspace.documents.get_mut(uri).and_then(|document| document.analysis.as_mut());
        let Some(analysis) = analysis.filter(|it| it.stamp == *stamp && !fresh.is_empty()) else { return };
        for claim in fresh {
            analysis.early.retain(|other| other.verdict.claim != claim.verdict.claim);
            analysis.early.push(claim);
        }
        let uris = [uri.clone()];
        self.publish(&uris);
    }

    fn lang(&self) -> Lang {
        self.workspace.options.lang.unwrap_or(Lang::En)
    }

    fn request(&mut self, request: Request) {
        let lang = self.lang();
        let answer = match (self.phase, request.method.as_str()) {
            (Phase::New, "initialize") => Ok(self.initialize(&request.params)),
            (Phase::New, _) => Err((
                ErrorCode::ServerNotInitialized,
                say!(lang, "сначала нужен initialize", "initialize must come first"),
            )),
            (Phase::Serving, "initialize") | (Phase::ShutDown, _) => Err((
                ErrorCode::InvalidRequest,
                say!(lang, "для этого запроса уже поздно", "it is too late for this request"),
            )),
            (Phase::Serving, "shutdown") => Ok(self.shut_down()),
            (Phase::Serving, _) => match catch_unwind(AssertUnwindSafe(|| self.answer(&request))) {
                Ok(Some(answer)) => answer,
                Ok(None) => return self.waiting.push(request),
                Err(_) => Err((ErrorCode::InternalError, diagnostics::internal_error(lang))),
            },
        };
        self.client.answer(request.id, answer);
    }

    /// `None` if it has to wait for a proof.
    fn answer(&mut self, request: &Request) -> Option<Answer> {
        self.catch_up();
        let analysis =
            self.workspace.documents.get(requests::uri_of(request)).and_then(|it| it.analysis.as_ref());
        let waits = request.method == requests::INLAY_HINT
            && !self.workspace.abilities.refreshes_hints
            && analysis.is_some_and(needs_proof);
        (!waits).then(|| requests::answer(&self.workspace, request))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Serving;
        self.workspace.abilities = Abilities::of(&params["capabilities"]);
        let roots = [&params["workspaceFolders"][0]["uri"], &params["rootUri"]];
        if let Some(root) = roots.into_iter().find_map(|root| uri::to_path(root.as_str()?)) {
            self.workspace.root = root;
        }
        json!({
            "serverInfo": { "name": "flang", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": requests::capabilities(self.workspace.abilities),
        })
    }

    fn shut_down(&mut self) -> Value {
        self.phase = Phase::ShutDown;
        self.cancel_proof();
        self.workspace.documents.clear();
        self.dismiss_waiting(ErrorCode::RequestCanceled, |_| true);
        Value::Null
    }

    fn notification(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Serving
            && let Err(error) = self.apply(&method, params)
        {
            self.client.log_error(&format!("{method}: {error}"));
        }
    }

    fn apply(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let surrogate = params[LONE_SURROGATE].as_str().map(str::to_owned);
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default().to_owned();
        match method {
            "textDocument/didOpen" => {
                let language = params["textDocument"]["languageId"].as_str().unwrap_or_default().to_owned();
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.open(opened.uri.0, &language, opened.version, &opened.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: edited, content_changes } =
                    from_value(params)?;
                self.workspace.edit(&edited.text_document_identifier.uri.0, edited.version, content_changes);
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri.0;
                self.workspace.documents.remove(&uri);
                self.proof.iter().filter(|proof| proof.uri == uri).for_each(Proof::cancel);
                self.dismiss_waiting(ErrorCode::ContentModified, |request| requests::uri_of(request) == uri);
                self.client.notify(PUBLISH_DIAGNOSTICS, json!({ "uri": uri, "diagnostics": [] }));
            }
            "$/cancelRequest" => {
                let id: RequestId = from_value(params["id"].clone())?;
                self.dismiss_waiting(ErrorCode::RequestCanceled, |request| request.id == id);
                return Ok(());
            }
            _ => return Ok(()),
        }
        if let Some(document) = self.workspace.documents.get_mut(&uri) {
            document.lone_surrogate = surrogate;
        }
        (self.is_behind, self.last_change) = (true, Instant::now());
        self.next_tick = self.last_change + PAUSE;
        Ok(())
    }

    fn dismiss_waiting(&mut self, code: ErrorCode, is_meant: impl Fn(&Request) -> bool) {
        let lang = self.lang();
        for request in self.waiting.extract_if(.., |request| is_meant(request)) {
            self.client.answer(request.id, Err((code, say!(lang, "запрос снят", "the request is dropped"))));
        }
    }

    fn catch_up(&mut self) {
        if self.is_behind {
            self.refresh();
        }
    }

    fn refresh(&mut self) {
        self.is_behind = false;
        let renewed = self.workspace.refresh();
        if renewed.is_empty() {
            return;
        }
        // A proof of another document gives way too. It starts again later, with what it has cached.
        self.cancel_proof();
        let is_outdated = |request: &Request| renewed.iter().any(|uri| uri == requests::uri_of(request));
        self.dismiss_waiting(ErrorCode::ContentModified, is_outdated);
        self.publish(&renewed);
    }

    fn publish(&mut self, uris: &[String]) {
        for uri in uris {
            self.client.notify(PUBLISH_DIAGNOSTICS, diagnostics::published(&self.workspace, uri));
        }
        if self.workspace.abilities.refreshes_hints {
            self.client.ask("workspace/inlayHint/refresh", Value::Null);
        }
    }

    fn cancel_proof(&self) {
        self.proof.iter().for_each(Proof::cancel);
    }

    /// Of the document that changed last, among those that need one.
    fn start_proof<'s>(&mut self, scope: &'s Scope<'s, 'h>) {
        let Workspace { host, options, abilities, ref documents, .. } = self.workspace;
        let analysed = documents.iter().filter_map(|(uri, it)| Some((uri, it, it.analysis.as_ref()?)));
        let next = analysed.filter(|(.., it)| needs_proof(it)).max_by_key(|(.., it)| it.stamp);
        let Some((uri, document, analysis)) = next.filter(|_| self.proof.is_none()) else { return };
        let task = Task {
            path: document.path.clone(),
            text: document.text.clone(),
            snapshot: analysis.snapshot.clone(),
            cancelled: Arc::default(),
            early: Arc::default(),
        };
        self.proofs_started += 1;
        let token = format!("flang/proof/{}", self.proofs_started);
        let mut progress = Progress::Hidden;
        if abilities.shows_progress {
            let title = options.lang.unwrap_or(analysis.module.linked.lang).pick("Доказываю", "Proving");
            let name = document.path.file_name().unwrap_or_default().to_string_lossy();
            let value = json!({ "kind": "begin", "title": title, "message": name });
            progress = Progress::Requested(
                self.client.ask("window/workDoneProgress/create", json!({ "token": token })),
                value,
            );
        }
        self.proof = Some(Proof {
            uri: uri.clone(),
            stamp: analysis.stamp,
            cancelled: task.cancelled.clone(),
            token,
            progress,
            early: task.early.clone(),
        });
        let events = self.events.clone();
        let prove = move || _ = events.send(Event::Proved(task.run(host, options)));
        if thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, prove).is_err() {
            self.finish_proof(Some(Judgement::failure()));
        }
    }

    fn begin_progress(&mut self, response: &Response) {
        if let Some(Proof { token, progress, .. }) = &mut self.proof
            && let Progress::Requested(id, value) = progress
            && *id == response.id
            && response.response_result.is_ok()
        {
            self.client.notify("$/progress", json!({ "token": token, "value": value }));
            *progress = Progress::Shown;
        }
    }

    fn finish_proof(&mut self, outcome: Option<Judgement>) {
        let Some(Proof { uri, stamp, token, progress, .. }) = self.proof.take() else { return };
        self.next_tick = self.last_change + PAUSE;
        // An import may have changed on disk meanwhile.
        self.refresh();
        let analysis = self.workspace.documents.get_mut(&uri).and_then(|document| document.analysis.as_mut());
        let lang = self.workspace.options.lang.or(analysis.as_ref().map(|it| it.module.linked.lang));
        let mut ending = lang.unwrap_or(Lang::En).pick("отменено", "cancelled");
        if let Some((analysis, judgement)) = analysis.filter(|it| it.stamp == stamp).zip(outcome) {
            analysis.judgement = Some(judgement);
            ending = lang.unwrap_or(Lang::En).pick("готово", "done");
            self.publish(&[uri]);
            std::mem::take(&mut self.waiting).into_iter().for_each(|request| self.request(request));
        }
        if matches!(progress, Progress::Shown) {
            let value = json!({ "kind": "end", "message": ending });
            self.client.notify("$/progress", json!({ "token": token, "value": value }));
        }
    }
}

impl Proof {
    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

fn needs_proof(analysis: &Analysis) -> bool {
    analysis.judgement.is_none() && analysis.module.typed().is_some()
}
