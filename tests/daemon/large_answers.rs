//! Results too large for one message, or for a model.

use fgd_client::Client;
use fgd_proto::rpc::event::Kind;
use fgd_proto::rpc::{ExportRequest, Scope};
use serde_json::json;

use crate::support::{FGD, Fgd, Project};

#[test]
fn fifty_thousand_callers_are_capped_for_a_model_and_streamed_to_a_program() {
    let fgd = Fgd::new();
    let project = Project::new(&[("core.py", "def everybodys_helper(): ...\n")]);
    let callers: String = (0..1000)
        .map(|number| format!("def caller_{number}(): everybodys_helper()\n"))
        .collect();
    (0..50).for_each(|number| {
        project.write(
            &format!("user_{number}.py"),
            format!("from core import everybodys_helper\n{callers}"),
        )
    });
    fgd.run(&["index", project.root_str()]);

    let arguments = json!({"symbol": "everybodys_helper", "direction": "in", "limit": 1_000_000});
    let answer = fgd.mcp(project.root()).answer("call_graph", arguments);
    assert!(
        answer.len() < 60_000 && answer.contains("50000") && answer.contains("offset"),
        "{}",
        answer.len()
    );

    let request = ExportRequest {
        scope: Some(Scope::here(Some(project.root()))),
        format: "calls".into(),
        ..Default::default()
    };
    let client = Client::attach(fgd.paths());
    let mut chunks = Vec::new();
    let export = client.request(
        |rpc| async move { rpc.max_decoding_message_size(4 << 20).export(request).await },
        |event| {
            if let Kind::Chunk(chunk) = event {
                chunks.extend(chunk);
            }
        },
    );
    assert!(
        !tokio::runtime::Runtime::new()
            .unwrap()
            .block_on(export)
            .unwrap()
            .is_error()
    );
    assert!(chunks.len() > 4 << 20);
    assert_eq!(String::from_utf8(chunks).unwrap().lines().count(), 50_000);

    // A reader that leaves early is no failure, and costs the daemon nothing.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let export = ["export", "--format", "calls", "--root", project.root_str()];
    let run = crate::support::Run::of(fgd.command(FGD).args(export).stdout(writer));
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}
