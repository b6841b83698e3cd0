//! Who answers when. Tool calls run one after another on a second thread, so the reading thread stays
//! free for `ping` and for cancellations. Everything but a `ping` is answered in the order asked.

use std::io::{self, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use flang_lang::diagnostic::Lang;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Tools;
use super::protocol::{Agreement, Error, INTERNAL_ERROR, INVALID_REQUEST, Message, PARSE_ERROR};
use crate::files::{Line, Lines};

const MAX_MESSAGE_MIB: usize = 32;
/// Past this many waiting lines we stop reading, and the client's writes block.
const MAX_WAITING: usize = 1024;
const STACK_BYTES: usize = 64 << 20;

/// One line of input that needs an answer.
enum Job {
    Refusal(Error),
    /// Revision 2025-03-26 allows a batch of several.
    Requests {
        requests: Vec<Request>,
        is_batch: bool,
    },
}

struct Request {
    message: Message,
    cancelled: Arc<AtomicBool>,
}

struct Session<'s, W> {
    tools: &'s dyn Tools,
    agreement: Agreement,
    lang: Lang,
    output: Mutex<W>,
    /// Nobody reads the output any more.
    abandoned: AtomicBool,
}

/// Serves until `input` ends and all that was asked has been answered.
pub fn serve(tools: &dyn Tools, lang: Lang, input: impl Read, output: impl Write + Send) -> io::Result<()> {
    let output = Mutex::new(output);
    let session = Session { tools, agreement: Agreement::default(), lang, output, abandoned: false.into() };
    let (queue, waiting) = mpsc::sync_channel::<(Job, Arc<()>)>(MAX_WAITING);
    thread::scope(|scope| {
        let session = &session;
        let work = move || waiting.into_iter().for_each(|(job, _in_progress)| session.complete(job));
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;

        let queue = queue;
        let in_progress = Arc::new(());
        let mut lines = Lines::new(input, MAX_MESSAGE_MIB << 20);
        let mut cancellable = Vec::new();
        while let Some(line) = lines.read()? {
            let Some(job) = session.admit(line, &mut cancellable) else { continue };
            let is_idle = Arc::strong_count(&in_progress) == 1;
            if job.is_only("ping") || (is_idle && !job.has("tools/call")) {
                session.complete(job);
            } else if queue.send((job, in_progress.clone())).is_err() {
                break;
            }
            if session.abandoned.load(Ordering::Relaxed) {
                break;
            }
        }
        Ok(())
    })
}

impl Job {
    fn has(&self, method: &str) -> bool {
        matches!(self, Job::Requests { requests, .. } if requests.iter().any(|request| request.message.is(method)))
    }

    fn is_only(&self, method: &str) -> bool {
        matches!(self, Job::Requests { is_batch: false, .. }) && self.has(method)
    }
}

impl<W: Write> Session<'_, W> {
    /// Acts on the notifications of a line, and returns what is left to answer. `cancellable` holds
    /// the requests that have not been answered yet.
    fn admit(&self, line: Line, cancellable: &mut Vec<(Value, Arc<AtomicBool>)>) -> Option<Job> {
        let lang = self.lang;
        let Line::Whole(bytes) = line else {
            let message = say!(
                lang,
                "сообщение длиннее {MAX_MESSAGE_MIB} МиБ",
                "the message is longer than {MAX_MESSAGE_MIB} MiB"
            );
            return Some(Job::Refusal(Error::new(INVALID_REQUEST, message)));
        };
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii();
        if bytes.is_empty() {
            return None;
        }
        let Ok(json) = serde_json::from_slice::<&RawValue>(bytes) else {
            let message = say!(lang, "строка не разобрана как JSON", "the line is not JSON");
            return Some(Job::Refusal(Error::new(PARSE_ERROR, message)));
        };
        let batch = serde_json::from_str::<Vec<&RawValue>>(json.get()).ok().filter(|batch| !batch.is_empty());
        let is_batch = batch.is_some();

        cancellable.retain(|(_, flag)| Arc::strong_count(flag) > 1);
        let mut requests = Vec::new();
        for message in batch.unwrap_or(vec![json]).into_iter().map(Message::read) {
            let targets = cancellable.iter().filter(|(id, _)| message.cancels() == Some(id));
            targets.for_each(|(_, flag)| flag.store(true, Ordering::Relaxed));
            if message.needs_answer() {
                let cancelled = Arc::new(AtomicBool::new(false));
                let id = message.key().filter(|_| message.is("tools/call"));
                cancellable.extend(id.map(|id| (id, cancelled.clone())));
                requests.push(Request { message, cancelled });
            }
        }
        (!requests.is_empty()).then_some(Job::Requests { requests, is_batch })
    }

    fn complete(&self, job: Job) {
        let line = match job {
            Job::Refusal(error) => self.agreement.response(None, Err(error)),
            Job::Requests { requests, is_batch } => {
                let responses: Vec<_> = requests.iter().filter_map(|request| self.respond(request)).collect();
                match responses.join(",") {
                    responses if responses.is_empty() => return,
                    responses if is_batch => format!("[{responses}]"),
                    response => response,
                }
            }
        };
        let mut output = self.output.lock().unwrap_or_else(PoisonError::into_inner);
        if writeln!(output, "{line}").and_then(|()| output.flush()).is_err() {
            self.abandoned.store(true, Ordering::Relaxed);
        }
    }

    /// A cancelled request gets no response.
    fn respond(&self, request: &Request) -> Option<String> {
        let cancelled =
            || request.cancelled.load(Ordering::Relaxed) || self.abandoned.load(Ordering::Relaxed);
        if cancelled() {
            return None;
        }
        let answer = || request.message.answer(self.tools, &self.agreement, self.lang, &cancelled);
        let outcome = catch_unwind(AssertUnwindSafe(answer)).unwrap_or_else(|_| {
            let message =
                say!(self.lang, "внутренняя ошибка службы flang", "an internal error in the flang service");
            Err(Error::new(INTERNAL_ERROR, message))
        });
        (!cancelled()).then(|| self.agreement.response(request.message.id.as_deref(), outcome))
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use serde_json::json;

    use super::*;
    use crate::serve::mcp::Arguments;

    struct Unruly;

    impl Tools for Unruly {
        fn list(&self) -> Vec<Value> {
            Vec::new()
        }

        fn call(&self, name: &str, _: &Arguments, cancelled: &dyn Fn() -> bool) -> Result<Value, Error> {
            assert_ne!(name, "panic");
            while name == "forever" && !cancelled() {
                thread::yield_now();
            }
            Ok(json!({ "content": [] }))
        }
    }

    #[test]
    fn a_running_call_lets_a_ping_through_and_ends_in_silence_when_cancelled() {
        let (input, mut requests) = io::pipe().unwrap();
        let (responses, output) = io::pipe().unwrap();
        let server = thread::spawn(|| serve(&Unruly, Lang::En, input, output));
        let mut send = |message: Value| writeln!(requests, "{message}").unwrap();
        let call = |id, name| json!({ "id": id, "method": "tools/call", "params": { "name": name } });
        let mut responses = BufReader::new(responses)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());

        send(call("slow", "forever"));
        send(call("broken", "panic"));
        send(call("quick", "done"));
        send(json!({ "id": "ping", "method": "ping" }));
        assert_eq!(responses.next().unwrap()["id"], "ping");
        send(json!({ "method": "notifications/cancelled", "params": { "requestId": "slow" } }));
        drop(requests);

        let rest: Vec<_> =
            responses.map(|response| (response["id"].clone(), response["error"]["code"].clone())).collect();
        assert_eq!(rest, [(json!("broken"), json!(INTERNAL_ERROR)), (json!("quick"), Value::Null)]);
        server.join().unwrap().unwrap();
    }
}
