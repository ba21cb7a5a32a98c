use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};

use serde_json::{Value, json};

use super::PATIENCE;

/// A bare MCP client over stdio. Every line that the server prints must be JSON-RPC.
pub struct Mcp {
    pub process: Child,
    /// The result of `initialize`.
    pub hello: Value,
    /// Notifications and replies that arrived while another reply was awaited.
    pub unclaimed: Vec<Value>,
    /// The URIs to answer `roots/list` with. `None` leaves the request unanswered.
    pub roots: Option<Vec<String>>,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    last_id: u64,
}

/// A tool's result.
#[derive(Debug)]
pub struct Reply {
    pub text: String,
    pub is_error: bool,
}

impl Mcp {
    /// Starts the server and shakes hands.
    pub fn connect(command: &mut Command) -> Mcp {
        let mut mcp = Mcp::spawn(command);
        mcp.initialize(json!({}));
        mcp
    }

    /// Starts the server and says nothing yet.
    pub fn spawn(command: &mut Command) -> Mcp {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            output
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Mcp {
            input: process.stdin.take(),
            process,
            hello: Value::Null,
            unclaimed: Vec::new(),
            roots: None,
            lines,
            last_id: 0,
        }
    }

    pub fn initialize(&mut self, capabilities: Value) {
        let client = json!({"name": "test", "version": "0"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client});
        self.hello = self.request("initialize", hello);
        self.notify("notifications/initialized", json!({}));
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Reply {
        let id = self.start_call(tool, arguments);
        self.finish_call(id)
    }

    /// The text of a call that must succeed.
    #[track_caller]
    pub fn answer(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments.clone());
        assert!(!reply.is_error, "{tool} {arguments} failed: {}", reply.text);
        reply.text
    }

    /// The text of a call that must fail.
    #[track_caller]
    pub fn error(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments.clone());
        assert!(
            reply.is_error,
            "{tool} {arguments} succeeded: {}",
            reply.text
        );
        reply.text
    }

    /// The parsed answer of a call that must succeed, on a connection from `Fgd::mcp_json`.
    #[track_caller]
    pub fn json(&mut self, tool: &str, arguments: Value) -> Value {
        let text = self.answer(tool, arguments);
        serde_json::from_str(&text)
            .unwrap_or_else(|error| panic!("{tool} gave no JSON ({error}): {text}"))
    }

    /// Asks who calls `total` in `Project::shop`, and checks the answer.
    #[track_caller]
    pub fn assert_knows_the_shop(&mut self) {
        let answer = self.answer("call_graph", json!({"symbol": "total", "direction": "in"}));
        assert!(answer.contains("checkout"), "{answer}");
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().to_owned())
            .collect()
    }

    /// Sends a call without waiting. It asks for progress, with its id as the token.
    pub fn start_call(&mut self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({"progressToken": self.last_id + 1});
        self.start(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": meta}),
        )
    }

    pub fn finish_call(&mut self, id: u64) -> Reply {
        let reply = self.reply_to(id);
        let text = reply["result"]["content"][0]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("no text in {reply}"));
        Reply {
            text: text.to_owned(),
            is_error: reply["result"]["isError"] == true,
        }
    }

    pub fn cancel(&mut self, id: u64) {
        self.notify("notifications/cancelled", json!({"requestId": id}));
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.start(method, params);
        let mut reply = self.reply_to(id);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    pub fn start(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})
                .to_string(),
        );
        self.last_id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_line(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn send_line(&mut self, line: impl AsRef<[u8]>) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(&[line.as_ref(), b"\n"].concat())
            .unwrap();
    }

    /// The whole response to a request.
    pub fn reply_to(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// Takes the first message, earlier or yet to come, that `wanted` accepts.
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&wanted) {
            return self.unclaimed.remove(index);
        }
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .expect("the server should have said more");
            let message: Value =
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"));
            assert_eq!(message["jsonrpc"], "2.0", "{line}");
            if wanted(&message) {
                return message;
            }
            match &self.roots {
                Some(roots) if message["method"] == "roots/list" => {
                    let roots: Vec<_> = roots.iter().map(|uri| json!({"uri": uri})).collect();
                    self.send_line(
                        json!({"jsonrpc": "2.0", "id": message["id"], "result": {"roots": roots}})
                            .to_string(),
                    );
                }
                _ => self.unclaimed.push(message),
            }
        }
    }

    /// Waits until nothing holds the server's output open.
    pub fn wait_for_end_of_output(&mut self) {
        loop {
            if let Err(end) = self.lines.recv_timeout(PATIENCE) {
                return assert_eq!(
                    end,
                    RecvTimeoutError::Disconnected,
                    "the server should have exited"
                );
            }
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
