//! JSON-RPC lines on standard input and output.
//!
//! rmcp's own transport passes over a line that is not JSON in silence, and cannot be used again
//! after a bad opening.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::{Mutex, watch};

use crate::Handler;

const MAX_LINE_BYTES: usize = 16 << 20;
/// How long calls that are under way may take once the input has ended.
const GRACE: Duration = Duration::from_secs(4);

type Reader = Box<dyn AsyncRead + Send + Unpin>;
type Writer = Box<dyn AsyncWrite + Send + Unpin>;

pub(crate) async fn serve(handler: Handler) {
    let handler = Arc::new(handler);
    let (reader, writer) = standard_streams();
    let input = Input {
        reader: BufReader::new(reader),
        line: Vec::new(),
        overlong: false,
    };
    let (ended, mut ending) = watch::channel(false);
    let lines = Lines {
        input: Arc::new(Mutex::new(input)),
        output: Arc::new(Mutex::new(writer)),
        ended,
    };
    let session = async {
        while !*lines.ended.borrow() {
            if let Ok(running) = handler.clone().serve(lines.clone()).await {
                let _ = running.waiting().await;
                break;
            }
        }
        // Error replies that were queued last.
        tokio::task::yield_now().await;
        drop(lines.output.lock().await);
    };
    let overdue = async {
        let _ = ending.changed().await;
        tokio::time::sleep(GRACE).await;
    };
    tokio::select! {
        () = session => {}
        () = overdue => {}
    }
}

/// Streams that the runtime polls itself, where the system allows. The others cost two thread hops
/// a message.
fn standard_streams() -> (Reader, Writer) {
    #[cfg(unix)]
    if let (Some(input), Some(output)) = (as_socket(io::stdin()), as_socket(io::stdout())) {
        return (Box::new(input), Box::new(output));
    }
    let (input, output) = rmcp::transport::io::stdio_pipes();
    (Box::new(input), Box::new(output))
}

/// Clients that run on Node hand their children sockets in place of pipes.
#[cfg(unix)]
fn as_socket(stream: impl std::os::fd::AsFd) -> Option<tokio::net::UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(stream.as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().ok()?;
    socket.set_nonblocking(true).ok()?;
    tokio::net::UnixStream::from_std(socket).ok()
}

#[derive(Clone)]
struct Lines {
    input: Arc<Mutex<Input>>,
    output: Arc<Mutex<Writer>>,
    ended: watch::Sender<bool>,
}

/// A read may be dropped midway, so the line so far is kept here.
struct Input {
    reader: BufReader<Reader>,
    line: Vec<u8>,
    overlong: bool,
}

impl Input {
    /// The next message, or the error reply that a bad line earns. `None` at the end of the input.
    async fn next(&mut self) -> Option<Result<ClientJsonRpcMessage, Option<Value>>> {
        loop {
            let room = (MAX_LINE_BYTES - self.line.len()) as u64;
            (&mut self.reader)
                .take(room)
                .read_until(b'\n', &mut self.line)
                .await
                .ok()?;
            let line = std::mem::take(&mut self.line);
            if line.len() == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                self.overlong = true;
            } else if std::mem::take(&mut self.overlong) {
                return Some(Err(Some(error_reply(
                    &Value::Null,
                    -32600,
                    "The message is longer than 16 MiB.",
                ))));
            } else if line.is_empty() {
                return None;
            } else if !line.trim_ascii().is_empty() {
                let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
                return Some(serde_json::from_slice(line).map_err(|_| diagnose(line)));
            }
        }
    }
}

/// The reply to a line that is no MCP message. A notification gets none.
fn diagnose(line: &[u8]) -> Option<Value> {
    match serde_json::from_slice::<Value>(line) {
        Err(error) => Some(error_reply(
            &Value::Null,
            -32700,
            &format!("The line is not JSON: {error}."),
        )),
        Ok(message) if message["method"].is_string() && message.get("id").is_none() => None,
        Ok(message) => Some(error_reply(
            &message["id"],
            -32600,
            "The line is not a JSON-RPC 2.0 request of MCP.",
        )),
    }
}

fn error_reply(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

impl Lines {
    fn write(
        &self,
        line: serde_json::Result<Vec<u8>>,
    ) -> impl Future<Output = io::Result<()>> + Send + use<> {
        let output = self.output.clone();
        async move {
            let mut line = line?;
            line.push(b'\n');
            let mut output = output.lock().await;
            output.write_all(&line).await?;
            output.flush().await
        }
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.write(serde_json::to_vec(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let mut input = self.input.lock().await;
        while let Some(line) = input.next().await {
            match line {
                Ok(message) => return Some(message),
                Err(Some(reply)) => drop(tokio::spawn(self.write(serde_json::to_vec(&reply)))),
                Err(None) => {}
            }
        }
        self.ended.send_replace(true);
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
