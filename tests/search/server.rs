//! A scripted HTTP server on the loopback interface that records what it is sent.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone)]
pub struct Request {
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

#[derive(Clone)]
pub enum Response {
    Complete {
        status: u16,
        body: Vec<u8>,
    },
    /// Says nothing until the client hangs up.
    Silence,
}

impl Server {
    /// `script` gets each request and how many came before it.
    pub fn start(script: impl Fn(&Request, usize) -> Response + Send + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = read_request(&stream) else {
                    continue;
                };
                let response = script(&request, requests.lock().unwrap().len());
                requests.lock().unwrap().push(request);
                let _ = match response {
                    Response::Silence => stream.read(&mut [0]).map(drop),
                    Response::Complete { status, body } => {
                        let head = format!(
                            "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\
                             \r\n",
                            body.len()
                        );
                        stream.write_all(&[head.as_bytes(), &body].concat())
                    }
                };
            }
        });
        server
    }

    /// Gives these responses in turn, and the last one from then on.
    pub fn replying(responses: Vec<Response>) -> Server {
        Server::start(move |_, count| responses[count.min(responses.len() - 1)].clone())
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// The variables that make this server the `openai` backend.
    pub fn as_openai(&self) -> Vec<(&str, &str)> {
        vec![
            ("FC_BACKEND", "openai"),
            ("FC_BASE_URL", &self.url),
            ("FC_MODEL", "tiny"),
        ]
    }
}

fn read_request(stream: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let path = lines
        .next()?
        .strip_prefix("POST ")?
        .split(' ')
        .next()?
        .to_owned();
    let header = |line: String| {
        line.split_once(": ")
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
    };
    let headers: BTreeMap<_, _> = lines.filter_map(header).collect();
    let mut body = vec![0; headers.get("content-length")?.parse().ok()?];
    reader.read_exact(&mut body).ok()?;
    Some(Request {
        path,
        headers,
        body,
    })
}

impl Request {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// The text of each message of a chat request.
    pub fn texts(&self) -> Vec<String> {
        let text = |message: &Value| message["content"].as_str().unwrap_or_default().to_owned();
        self.json()["messages"]
            .as_array()
            .unwrap()
            .iter()
            .map(text)
            .collect()
    }
}

impl Response {
    pub fn status(status: u16, body: impl Into<Vec<u8>>) -> Response {
        Response::Complete {
            status,
            body: body.into(),
        }
    }

    pub fn says(text: &str) -> Response {
        Response::chat(json!({"role": "assistant", "content": text}))
    }

    pub fn calls(name: &str, arguments: &str) -> Response {
        let call = json!({"id": "1", "type": "function", "function": {"name": name, "arguments": arguments}});
        Response::chat(json!({"role": "assistant", "content": null, "tool_calls": [call]}))
    }

    pub fn runs(commands: &[Value]) -> Response {
        let slots = commands
            .iter()
            .zip(1..)
            .map(|(command, slot)| (format!("command{slot}"), command.clone()));
        Response::calls(
            "restricted_exec",
            &Value::Object(slots.collect()).to_string(),
        )
    }

    /// From pairs of path and range.
    pub fn answers(files: &[(&str, &str)]) -> Response {
        let file = |(path, range): &(&str, &str)| {
            format!("<file path=\"{path}\"><range>{range}</range></file>")
        };
        let files: String = files.iter().map(file).collect();
        Response::calls(
            "answer",
            &json!({"answer": format!("<ANSWER>{files}</ANSWER>")}).to_string(),
        )
    }

    pub fn chat(message: Value) -> Response {
        Response::status(
            200,
            json!({"choices": [{"index": 0, "message": message}]}).to_string(),
        )
    }
}
