//! Connect's framing, and replies whose protobuf schema is not known.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use prost::encoding::decode_varint;
use serde_json::Value;

use crate::backend::http::LARGEST_REPLY;
use crate::failure::Code;

const COMPRESSED: u8 = 1;
const END_OF_STREAM: u8 = 2;

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder
        .write_all(bytes)
        .and_then(|()| encoder.finish())
        .expect("writing to memory cannot fail")
}

/// One compressed frame.
pub(super) fn encode(message: &[u8]) -> Vec<u8> {
    let payload = gzip(message);
    [
        &[COMPRESSED],
        &(payload.len() as u32).to_be_bytes()[..],
        &payload,
    ]
    .concat()
}

/// The model's text: the field that holds a tool call, joined across frames; failing that, the
/// longest field.
pub(super) fn reply_text(stream: &[u8]) -> Result<String, (Code, String)> {
    let frames = decode(stream).ok_or((
        Code::Network,
        "the reply is not a Connect stream".to_owned(),
    ))?;
    let mut fields: BTreeMap<u64, Vec<u8>> = BTreeMap::new();
    for (flags, payload) in &frames {
        let json: Value = serde_json::from_slice(payload).unwrap_or_default();
        if let Some(code) = json["error"]["code"].as_str() {
            return Err((
                code_of(code),
                format!(
                    "{code}: {}",
                    json["error"]["message"].as_str().unwrap_or_default()
                ),
            ));
        }
        if flags & END_OF_STREAM == 0 {
            for (number, bytes) in delimited_fields(payload).unwrap_or_else(|| vec![(0, payload)]) {
                fields.entry(number).or_default().extend_from_slice(bytes);
            }
        }
    }
    let texts = fields.values().map(|bytes| {
        bytes
            .utf8_chunks()
            .map(|chunk| chunk.valid())
            .collect::<String>()
    });
    Ok(texts
        .max_by_key(|text| (text.contains("[TOOL_CALLS]"), text.len()))
        .unwrap_or_default())
}

fn code_of(connect_code: &str) -> Code {
    match connect_code {
        "unauthenticated" | "permission_denied" => Code::Auth,
        "resource_exhausted" => Code::RateLimited,
        "deadline_exceeded" => Code::Timeout,
        _ => Code::Server,
    }
}

/// Each frame's flags and payload. `None` for a stream that is cut short, or that inflates past the
/// limit.
fn decode(mut stream: &[u8]) -> Option<Vec<(u8, Vec<u8>)>> {
    let mut frames = Vec::new();
    let mut room = LARGEST_REPLY;
    while let Some(&flags) = stream.split_off_first() {
        let length = u32::from_be_bytes(stream.split_off(..4)?.try_into().ok()?);
        let written = stream.split_off(..length as usize)?;
        let mut payload = Vec::new();
        if flags & COMPRESSED == 0 {
            payload.extend_from_slice(written);
        } else {
            GzDecoder::new(written)
                .take(room as u64 + 1)
                .read_to_end(&mut payload)
                .ok()?;
        }
        room = room.checked_sub(payload.len())?;
        frames.push((flags, payload));
    }
    Some(frames)
}

/// The number and the bytes of each top-level length-delimited field. `None` if it is not protobuf.
pub(super) fn delimited_fields(mut message: &[u8]) -> Option<Vec<(u64, &[u8])>> {
    let mut fields = Vec::new();
    while !message.is_empty() {
        let key = decode_varint(&mut message).ok()?;
        let length = match key & 7 {
            0 => decode_varint(&mut message).map(|_| 0).ok()?,
            1 => 8,
            2 => usize::try_from(decode_varint(&mut message).ok()?).ok()?,
            5 => 4,
            _ => return None,
        };
        let bytes = message.split_off(..length)?;
        if key & 7 == 2 {
            fields.push((key >> 3, bytes));
        }
    }
    Some(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` in field 3, cut at random bytes over frames that also hold other fields.
    fn stream_of(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
        let mut stream = Vec::new();
        for piece in text.as_bytes().chunks(random.usize(1..100)) {
            let message = [
                b"\x0a\x0cmessage-id-1\x10\x96\x01\x1a",
                &[piece.len() as u8][..],
                piece,
            ]
            .concat();
            stream.extend(if random.bool() {
                encode(&message)
            } else {
                [&[0, 0, 0, 0, message.len() as u8], &message[..]].concat()
            });
        }
        [&stream[..], b"\x02\0\0\0\x02{}"].concat()
    }

    #[test]
    fn text_survives_any_framing_and_damage_never_panics() {
        let mut random = fastrand::Rng::with_seed(5);
        let text = r#"Größe 车 [TOOL_CALLS]answer[ARGS]{"answer": "<ANSWER></ANSWER>"}"#;
        for _ in 0..fgd_fixture::fuzz_rounds(300) {
            let mut stream = stream_of(text, &mut random);
            assert_eq!(reply_text(&stream).as_deref(), Ok(text));
            assert!(reply_text(&stream[..stream.len() - random.usize(1..7)]).is_err());
            for _ in 0..8 {
                let at = random.usize(..stream.len());
                stream[at] = random.u8(..);
                assert!(reply_text(&stream).map_or(0, |text| text.len()) <= LARGEST_REPLY);
            }
        }
    }

    #[test]
    fn a_frame_that_inflates_past_the_limit_is_refused() {
        assert_eq!(
            reply_text(&encode(&vec![0; LARGEST_REPLY + 1]))
                .unwrap_err()
                .0,
            Code::Network
        );
    }
}
