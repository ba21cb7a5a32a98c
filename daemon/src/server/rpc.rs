//! The gRPC service: each method hands its request to the engine.

use std::sync::Arc;

use fgd_client::Mode;
use fgd_proto::reports::Report;
use fgd_proto::rpc::daemon_server::DaemonServer;
use fgd_proto::rpc::{
    Answer, CallRequest, Empty, Event, ExportRequest, Identity, IndexRequest, MemoryRequest,
    OpenPageRequest, Scope, StatusRequest, TestsRequest, WrittenRequest, daemon_server,
};
use fgd_proto::{MAX_MESSAGE_BYTES, VERSION};
use fgd_toolkit::{Format, ToolError};
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status};

use super::Daemon;
use super::job::{self, Job};
use crate::engine::{failure, json_answer};

pub struct Service(Arc<Daemon>);

pub fn service(daemon: &Arc<Daemon>) -> DaemonServer<Service> {
    DaemonServer::new(Service(daemon.clone())).max_decoding_message_size(MAX_MESSAGE_BYTES)
}

type Streamed = Result<Response<BoxStream<Event>>, Status>;

impl Service {
    /// Declines, in a private engine, what is about the daemon itself or must outlast the client.
    fn require_daemon(&self) -> Result<(), Status> {
        if self.0.mode == Mode::Private {
            return Err(Status::failed_precondition(
                "questions are answered here without the daemon, but this needs it",
            ));
        }
        Ok(())
    }

    async fn run<R: Send + 'static>(
        &self,
        request: Request<R>,
        work: impl FnOnce(&Arc<Daemon>, R, &Job) -> Result<Answer, ToolError> + Send + 'static,
    ) -> Streamed {
        let daemon = self.0.clone();
        let request = request.into_inner();
        let work = move |job: &Job| {
            work(&daemon, request, job).unwrap_or_else(|error| failure(&error, Format::Text))
        };
        Ok(Response::new(Box::pin(
            job::run(self.0.stopping.subscribe(), work).await,
        )))
    }
}

#[tonic::async_trait]
impl daemon_server::Daemon for Service {
    async fn hello(&self, _: Request<Empty>) -> Result<Response<Identity>, Status> {
        Ok(Response::new(self.0.identity.clone()))
    }

    async fn call(&self, request: Request<CallRequest>) -> Streamed {
        self.run(request, |daemon, request, job| {
            Ok(job.waiting(|wait| daemon.engine.call(request, wait)))
        })
        .await
    }

    async fn written(&self, request: Request<WrittenRequest>) -> Streamed {
        self.run(request, |daemon, request, job| {
            job.waiting(|wait| daemon.engine.written(&request, wait))
        })
        .await
    }

    async fn index(&self, request: Request<IndexRequest>) -> Streamed {
        self.require_daemon()?;
        self.run(request, |daemon, request, job| {
            job.waiting(|wait| {
                daemon
                    .engine
                    .index(&request.scope.unwrap_or_default(), wait)
            })
        })
        .await
    }

    async fn export(&self, request: Request<ExportRequest>) -> Streamed {
        self.run(request, |daemon, request, job| {
            job.waiting(|wait| job.streaming(|out| daemon.engine.export(request, wait, out)))
        })
        .await
    }

    async fn tests(&self, request: Request<TestsRequest>) -> Streamed {
        self.run(request, |daemon, TestsRequest { scope, base }, job| {
            job.waiting(|wait| daemon.engine.tests(&scope.unwrap_or_default(), &base, wait))
        })
        .await
    }

    async fn prepare(&self, request: Request<Scope>) -> Streamed {
        self.run(request, |daemon, scope, _| daemon.engine.prepare(&scope))
            .await
    }

    async fn broken(&self, request: Request<Scope>) -> Streamed {
        self.run(request, |daemon, scope, job| {
            job.waiting(|wait| daemon.engine.broken(&scope, wait))
        })
        .await
    }

    async fn memory(&self, request: Request<MemoryRequest>) -> Streamed {
        self.run(request, |daemon, request, job| {
            job.waiting(|wait| job.streaming(|out| daemon.engine.memory(request, wait, out)))
        })
        .await
    }

    async fn status(&self, request: Request<StatusRequest>) -> Streamed {
        self.require_daemon()?;
        self.run(request, |daemon, request, _| {
            json_answer(&Report {
                running: true,
                pid: Some(std::process::id()),
                version: VERSION.into(),
                service: daemon.identity.service,
                endpoint: daemon.home.endpoint(),
                uptime_s: daemon.started.elapsed().as_secs(),
                resident_bytes: memory_stats::memory_stats()
                    .map(|memory| memory.physical_mem as u64),
                clients: daemon.connections.count().saturating_sub(1),
                projects: daemon.engine.statuses(request.scope.as_ref())?,
            })
        })
        .await
    }

    async fn remove(&self, request: Request<Scope>) -> Streamed {
        self.require_daemon()?;
        self.run(request, |daemon, scope, _| daemon.engine.remove(&scope))
            .await
    }

    async fn collect(&self, request: Request<Empty>) -> Streamed {
        self.require_daemon()?;
        self.run(request, |daemon, _, _| {
            json_answer(&daemon.engine.projects.gc()?)
        })
        .await
    }

    async fn open_page(&self, request: Request<OpenPageRequest>) -> Streamed {
        self.require_daemon()?;
        self.run(request, |daemon, request, _| {
            crate::web::open(daemon, request.port)
        })
        .await
    }

    async fn stop(&self, _: Request<Empty>) -> Result<Response<Empty>, Status> {
        self.0.stop("a client asked");
        Ok(Response::new(Empty {}))
    }
}
