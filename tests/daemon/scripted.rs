//! A stand-in daemon on the real endpoint, for what the real one cannot be made to do on cue.

use std::sync::{Arc, Mutex};

use fgd_proto::rpc::daemon_server::{Daemon, DaemonServer};
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{CallRequest, Empty, Event, Identity};
use fgd_proto::tonic::codegen::BoxStream;
use fgd_proto::tonic::codegen::tokio_stream::{self, wrappers::UnixListenerStream};
use fgd_proto::tonic::transport::Server;
use fgd_proto::tonic::{self, Request, Response, Status};
use tokio::runtime::Runtime;

use crate::support::Fgd;

pub struct Scripted {
    requests: Arc<Mutex<Vec<String>>>,
    _runtime: Runtime,
}

struct Service {
    version: &'static str,
    events: Vec<Kind>,
    endpoint: std::path::PathBuf,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Scripted {
    /// Claims to be `version`, and answers every call with `events`.
    pub fn start(fgd: &Fgd, version: &'static str, events: Vec<Kind>) -> Scripted {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let endpoint = fgd.paths().endpoint();
        let requests = Arc::default();
        fgd_client::os::create_private_folder(endpoint.parent().unwrap()).unwrap();
        let listener =
            runtime.block_on(async { tokio::net::UnixListener::bind(&endpoint).unwrap() });
        let service = DaemonServer::new(Service {
            version,
            events,
            endpoint,
            requests: Arc::clone(&requests),
        });
        runtime.spawn(
            Server::builder().serve_with_incoming(service, UnixListenerStream::new(listener)),
        );
        Scripted {
            requests,
            _runtime: runtime,
        }
    }

    /// The tools that were called, and `stop`, in order.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

#[tonic::async_trait]
impl Daemon for Service {
    async fn hello(&self, _: Request<Empty>) -> Result<Response<Identity>, Status> {
        Ok(Response::new(Identity {
            version: self.version.into(),
            // No build of the same version is later.
            program_modified_ms: u64::MAX,
            ..Identity::default()
        }))
    }

    async fn call(
        &self,
        request: Request<CallRequest>,
    ) -> Result<Response<BoxStream<Event>>, Status> {
        self.requests
            .lock()
            .unwrap()
            .push(request.into_inner().tool);
        let events = self
            .events
            .clone()
            .into_iter()
            .map(|kind| Ok(Event { kind: Some(kind) }));
        Ok(Response::new(Box::pin(tokio_stream::iter(events))))
    }

    async fn stop(&self, _: Request<Empty>) -> Result<Response<Empty>, Status> {
        self.requests.lock().unwrap().push("stop".into());
        std::fs::remove_file(&self.endpoint).unwrap();
        Ok(Response::new(Empty {}))
    }
}
