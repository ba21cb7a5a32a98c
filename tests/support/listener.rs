use std::io::{BufRead, BufReader, ErrorKind};
use std::net::{TcpListener, TcpStream};

use super::{PATIENCE, eventually};

/// A loopback HTTP address that answers only when the test does. As a registry, it holds a call in
/// flight.
pub struct SilentRegistry(TcpListener);

impl SilentRegistry {
    pub fn new() -> SilentRegistry {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        SilentRegistry(listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}/registry.json", self.0.local_addr().unwrap())
    }

    /// Waits for a request and reads its head.
    pub fn next_request(&self) -> TcpStream {
        let mut accepted = Err(ErrorKind::WouldBlock.into());
        eventually("the daemon asks the registry", || {
            accepted = self.0.accept();
            accepted.is_ok()
        });
        let (stream, _) = accepted.unwrap();
        stream.set_nonblocking(false).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .find(String::is_empty)
            .unwrap();
        stream
    }
}
