//! The requests. Only numbers and types go on the wire, so the names are ours.

use crate::backend::Message;

/// Fields 5 and 8, which describe the host and its hardware, are never sent.
#[derive(Clone, prost::Message)]
pub(super) struct Metadata {
    #[prost(string, tag = "1")]
    pub application: String,
    #[prost(string, tag = "2")]
    pub app_version: String,
    #[prost(string, tag = "3")]
    pub api_key: String,
    #[prost(string, tag = "4")]
    pub locale: String,
    #[prost(string, tag = "7")]
    pub server_version: String,
    #[prost(string, tag = "12")]
    pub extension: String,
    #[prost(string, tag = "21")]
    pub token: String,
    #[prost(bytes = "vec", tag = "30")]
    pub features: Vec<u8>,
}

impl Metadata {
    pub fn new(app_version: &str, server_version: &str) -> Metadata {
        Metadata {
            application: "windsurf".into(),
            app_version: app_version.into(),
            locale: "en".into(),
            server_version: server_version.into(),
            extension: "windsurf".into(),
            features: vec![0, 1],
            ..Metadata::default()
        }
    }
}

#[derive(prost::Message)]
pub(super) struct TokenRequest {
    #[prost(message, required, tag = "1")]
    pub metadata: Metadata,
}

#[derive(prost::Message)]
pub(super) struct RateLimitRequest {
    #[prost(message, required, tag = "1")]
    pub metadata: Metadata,
    #[prost(string, tag = "3")]
    pub model: String,
}

#[derive(prost::Message)]
pub(super) struct SearchRequest {
    #[prost(message, required, tag = "1")]
    pub metadata: Metadata,
    #[prost(message, repeated, tag = "2")]
    pub messages: Vec<ChatMessage>,
    #[prost(string, tag = "3")]
    pub functions: String,
}

#[derive(prost::Message)]
pub(super) struct ChatMessage {
    #[prost(uint32, tag = "2")]
    role: u32,
    #[prost(string, required, tag = "3")]
    text: String,
    #[prost(message, optional, tag = "6")]
    call: Option<FunctionCall>,
    #[prost(string, tag = "7")]
    answered_call: String,
}

#[derive(prost::Message)]
struct FunctionCall {
    #[prost(string, tag = "1")]
    id: String,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(string, tag = "3")]
    arguments: String,
}

impl From<&Message> for ChatMessage {
    fn from(message: &Message) -> ChatMessage {
        let plain = |role, text: &String| ChatMessage {
            role,
            text: text.clone(),
            ..ChatMessage::default()
        };
        match message {
            Message::User(text) => plain(1, text),
            Message::Assistant { text, id, call, .. } => {
                let call = FunctionCall {
                    id: id.clone(),
                    name: call.name.clone(),
                    arguments: call.arguments.clone(),
                };
                ChatMessage {
                    call: Some(call),
                    ..plain(2, text)
                }
            }
            Message::Result { id, text } => ChatMessage {
                answered_call: id.clone(),
                ..plain(4, text)
            },
            Message::System(text) => plain(5, text),
        }
    }
}
