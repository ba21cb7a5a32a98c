//! Lets gRPC's C library, which Python, Ruby and PHP use, connect with its default options.
//!
//! Over a Unix socket it sends the socket's path as the `:authority`, percent-encoded, as in
//! `home%2Fme%2Ffgd.sock`. The `http` crate allows no `%` in a host name, and the call is reset
//! before any code of ours sees it. So each `%` in that header becomes a `-` as the bytes arrive.
//! Lengths stay the same, which keeps both ends' header tables in step.

/// The client's opening, `PRI * HTTP/2.0…`, which is not a frame.
const PREFACE_BYTES: usize = 24;
const FRAME_HEADER_BYTES: usize = 9;
const HEADERS_FRAME: u8 = 1;
/// How that library begins the header: a literal to be indexed, with a plain name of 10 bytes.
const MARKER: &[u8] = b"\x40\x0a:authority";

/// Follows the frames of one connection, however its bytes are split between reads.
pub struct AuthorityMender {
    frame_header: Vec<u8>,
    payload_left: usize,
    /// `None` in a frame that holds no headers.
    scan: Option<Scan>,
}

#[derive(Clone, Copy)]
enum Scan {
    Marker {
        matched: usize,
    },
    Length,
    /// A length of 127 or more goes on in groups of seven bits, the lowest first.
    LongLength {
        length: usize,
        shift: u32,
    },
    Value {
        left: usize,
    },
}

impl Default for AuthorityMender {
    fn default() -> Self {
        Self {
            frame_header: Vec::new(),
            payload_left: PREFACE_BYTES,
            scan: None,
        }
    }
}

impl AuthorityMender {
    pub fn mend(&mut self, mut bytes: &mut [u8]) {
        while !bytes.is_empty() {
            if self.payload_left == 0 {
                self.read_frame_header(bytes[0]);
                bytes = &mut bytes[1..];
                continue;
            }
            let (payload, rest) = bytes.split_at_mut(self.payload_left.min(bytes.len()));
            self.payload_left -= payload.len();
            self.scan = self
                .scan
                .map(|scan| payload.iter_mut().fold(scan, Scan::step));
            bytes = rest;
        }
    }

    fn read_frame_header(&mut self, byte: u8) {
        self.frame_header.push(byte);
        let header = &self.frame_header;
        if header.len() == FRAME_HEADER_BYTES {
            self.payload_left = u32::from_be_bytes([0, header[0], header[1], header[2]]) as usize;
            self.scan = (header[3] == HEADERS_FRAME).then_some(Scan::START);
            self.frame_header.clear();
        }
    }
}

impl Scan {
    const START: Scan = Scan::Marker { matched: 0 };

    fn step(self, byte: &mut u8) -> Scan {
        let low_bits = usize::from(*byte & 0x7f);
        let has_high_bit = *byte & 0x80 != 0;
        match self {
            Scan::Marker { matched } if *byte != MARKER[matched] => Scan::Marker {
                matched: usize::from(*byte == MARKER[0]),
            },
            Scan::Marker { matched } if matched + 1 == MARKER.len() => Scan::Length,
            Scan::Marker { matched } => Scan::Marker {
                matched: matched + 1,
            },
            // A Huffman-coded value, which that library does not send.
            Scan::Length if has_high_bit => Scan::START,
            Scan::Length if low_bits == 0x7f => Scan::LongLength {
                length: low_bits,
                shift: 0,
            },
            Scan::Length => Scan::value(low_bits),
            // Longer than any socket's path.
            Scan::LongLength { shift: 14.., .. } => Scan::START,
            Scan::LongLength { length, shift } if has_high_bit => Scan::LongLength {
                length: length + (low_bits << shift),
                shift: shift + 7,
            },
            Scan::LongLength { length, shift } => Scan::value(length + (low_bits << shift)),
            Scan::Value { left } => {
                if *byte == b'%' {
                    *byte = b'-';
                }
                Scan::value(left - 1)
            }
        }
    }

    fn value(left: usize) -> Scan {
        match left {
            0 => Scan::START,
            left => Scan::Value { left },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATA_FRAME: u8 = 0;

    /// A connection's opening, then the header between others as a message, then as headers.
    fn traffic(length: &[u8], in_data: &str, in_headers: &str) -> Vec<u8> {
        let mut bytes = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_vec();
        for (kind, authority) in [(DATA_FRAME, in_data), (HEADERS_FRAME, in_headers)] {
            let payload = [b"%@", MARKER, length, authority.as_bytes(), b"%"].concat();
            bytes.extend(&(payload.len() as u32).to_be_bytes()[1..]);
            bytes.extend([kind, 0, 0, 0, 0, 1]);
            bytes.extend(payload);
        }
        bytes
    }

    #[test]
    fn only_the_authority_changes_wherever_the_reads_end() {
        let lengths: [(&[u8], usize); 3] = [(&[8], 2), (&[127, 1], 32), (&[127, 129, 1], 64)];
        for (length, folders) in lengths {
            let sent = "a%2F".repeat(folders);
            for read_size in 1..50 {
                let mut bytes = traffic(length, &sent, &sent);
                let mut mender = AuthorityMender::default();
                for read in bytes.chunks_mut(read_size) {
                    mender.mend(read);
                }
                assert_eq!(bytes, traffic(length, &sent, &"a-2F".repeat(folders)));
            }
        }
    }
}
