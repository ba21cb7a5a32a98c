//! Any server that offers OpenAI's chat completions with tool calls.

use serde_json::{Value, json};

use super::http::Http;
use super::{Backend, Call, Message, Reply};
use crate::failure::{Code, Failure};
use crate::options::Options;

pub(super) struct OpenAi<'a> {
    pub http: Http<'a>,
    pub options: &'a Options,
}

impl Backend for OpenAi<'_> {
    fn complete(&self, history: &[Message], functions: &Value) -> Result<Reply, Failure> {
        // No sampling settings: hosted models refuse different ones, and a local server has its
        // own.
        let messages: Vec<_> = history.iter().map(to_json).collect();
        let body = json!({"model": self.options.model, "messages": messages, "tools": functions, "stream": false});
        let reply = self.http.send(|| {
            let request = self.http.post("chat/completions").json(&body);
            self.options
                .key
                .iter()
                .fold(request, |request, key| request.bearer_auth(key))
        })?;
        let reply: Value =
            serde_json::from_str(&self.http.redact(&String::from_utf8_lossy(&reply)))
                .unwrap_or_default();
        if let Some(message) = reply["error"]["message"].as_str() {
            return Err(self.http.failure(Code::Server, message));
        }
        from_json(&reply["choices"][0]["message"]).ok_or_else(|| {
            self.http
                .failure(Code::Network, "the reply is not a chat completion")
        })
    }
}

fn to_json(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Assistant { text, id, call } => {
            let function = json!({"name": call.name, "arguments": call.arguments});
            json!({"role": "assistant", "content": text, "tool_calls": [{"id": id, "type": "function", "function": function}]})
        }
        Message::Result { id, text } => {
            json!({"role": "tool", "tool_call_id": id, "content": text})
        }
    }
}

fn from_json(message: &Value) -> Option<Reply> {
    let call = |call: &Value| {
        // The protocol has the arguments as a string; some servers send the object itself.
        let arguments = &call["function"]["arguments"];
        let arguments = arguments
            .as_str()
            .map_or_else(|| arguments.to_string(), str::to_owned);
        Some(Call {
            name: call["function"]["name"].as_str()?.to_owned(),
            arguments,
        })
    };
    let calls = message["tool_calls"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(call)
        .collect();
    message.is_object().then(|| Reply {
        text: message["content"].as_str().unwrap_or_default().to_owned(),
        calls,
    })
}
