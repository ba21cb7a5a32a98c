//! Times are kept as Unix seconds and shown in UTC.

use jiff::Timestamp;

pub fn now() -> f64 {
    seconds(Timestamp::now())
}

/// `2027-01-02T06:41:03.254743Z`.
pub fn exact(time: f64) -> String {
    Timestamp::from_microsecond((time * 1e6).round() as i64)
        .unwrap_or_default()
        .to_string()
}

/// `2027-01-02 06:41`.
pub fn short(time: f64) -> String {
    format!("{:.16}", exact(time).replace('T', " "))
}

/// `2027-01-02`.
pub fn day(time: f64) -> String {
    format!("{:.10}", exact(time))
}

pub fn parse(written: &str) -> Option<f64> {
    written
        .parse()
        .or_else(|_| format!("{written}T00:00:00Z").parse())
        .ok()
        .map(seconds)
}

fn seconds(time: Timestamp) -> f64 {
    time.as_microsecond() as f64 / 1e6
}
