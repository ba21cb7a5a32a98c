//! A web server on loopback that replies as it is told, and records what it was asked.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Host {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    replies: HashMap<String, String>,
    /// `path status` of each request.
    log: Vec<String>,
    is_down: bool,
    is_finished: bool,
}

impl Host {
    pub fn start() -> Host {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = Host {
            address: listener.local_addr().unwrap(),
            state: Arc::default(),
        };
        let state = host.state.clone();
        std::thread::spawn(move || {
            for stream in listener
                .incoming()
                .flatten()
                .take_while(|_| !state.lock().unwrap().is_finished)
            {
                state.lock().unwrap().reply(stream);
            }
        });
        host
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Serves the body with its length as its entity tag.
    pub fn serve(&self, path: &str, body: &str) {
        self.reply(
            path,
            &format!("200 OK\r\netag: \"{0}\"\r\ncontent-length: {0}", body.len()),
            body,
        );
    }

    /// `head` is the status and the headers.
    pub fn reply(&self, path: &str, head: &str, body: &str) {
        self.state
            .lock()
            .unwrap()
            .replies
            .insert(path.to_owned(), format!("{head}\r\n\r\n{body}"));
    }

    /// From now on it hangs up on every request. It keeps its port, so that no other server can
    /// take it.
    pub fn go_down(&self) {
        self.state.lock().unwrap().is_down = true;
    }

    pub fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().log)
    }
}

impl State {
    fn reply(&mut self, mut stream: TcpStream) {
        let request: Vec<_> = BufReader::new(&stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let path = request
            .first()
            .and_then(|line| line.split(' ').nth(1))
            .unwrap_or("");
        let reply = self
            .replies
            .get(path)
            .map_or("404 Not Found\r\n\r\n", String::as_str);
        let known = request
            .iter()
            .find_map(|line| line.strip_prefix("if-none-match: "));
        let reply = if known.is_some_and(|tag| reply.contains(&format!("etag: {tag}"))) {
            "304 Not Modified\r\n\r\n"
        } else {
            reply
        };
        self.log.push(format!(
            "{path} {}",
            if self.is_down { "down" } else { &reply[..3] }
        ));
        if !self.is_down {
            let _ = write!(stream, "HTTP/1.0 {reply}");
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.state.lock().unwrap().is_finished = true;
        let _ = TcpStream::connect(self.address);
    }
}
