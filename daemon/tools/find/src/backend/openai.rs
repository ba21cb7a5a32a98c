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
        let messages = to_json(history);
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

/// The model's own turns go back as they came: servers check the ids, and the reasoning and the
/// signatures in fields of their own.
fn to_json(history: &[Message]) -> Vec<Value> {
    let mut messages: Vec<Value> = Vec::new();
    for message in history {
        match message {
            Message::System(text) => messages.push(json!({"role": "system", "content": text})),
            Message::User(text) => match messages.last_mut() {
                // Mistral refuses a user's message right after a tool's, and some chat templates
                // two of the user's in a row.
                Some(last) if last["role"] != "system" => {
                    let earlier = last["content"].as_str().unwrap_or_default();
                    last["content"] = format!("{earlier}\n\n{text}").into();
                }
                _ => messages.push(json!({"role": "user", "content": text})),
            },
            Message::Assistant {
                id, call, original, ..
            } => messages.push(mended(original, id, call)),
            Message::Result { text, .. } => {
                let results = results_for(messages.last().unwrap_or(&Value::Null), text);
                messages.extend(results);
            }
        }
    }
    messages
}

/// Repairs only what would make a server refuse the turn: a call without an id, and arguments that
/// are not a JSON object.
fn mended(original: &Value, id: &str, repaired: &Call) -> Value {
    let mut turn = original.clone();
    let calls = turn.get_mut("tool_calls").and_then(Value::as_array_mut);
    let calls = calls
        .into_iter()
        .flatten()
        .filter(|call| call["function"].is_object());
    for (index, call) in calls.enumerate() {
        if call["id"].as_str().is_none_or(str::is_empty) {
            call["id"] = format!("{id}-{index}").into();
        }
        let arguments = &mut call["function"]["arguments"];
        let parses = |text| serde_json::from_str::<Value>(text).is_ok_and(|json| json.is_object());
        if !arguments.is_object() && !arguments.as_str().is_some_and(parses) {
            *arguments = repaired.arguments.as_str().into();
        }
    }
    turn
}

/// Each call of a turn needs a message of its own. The last one carries all the output.
fn results_for(turn: &Value, output: &str) -> Vec<Value> {
    let calls = turn["tool_calls"].as_array().map_or(&[][..], Vec::as_slice);
    let Some((last, others)) = calls.split_last() else {
        // The model wrote its call into its text.
        return vec![json!({"role": "user", "content": output})];
    };
    let result =
        |call: &Value, text| json!({"role": "tool", "tool_call_id": call["id"], "content": text});
    let mut results: Vec<_> = others
        .iter()
        .map(|call| result(call, "See the last result."))
        .collect();
    results.push(result(last, output));
    results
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
        original: message.clone(),
    })
}
